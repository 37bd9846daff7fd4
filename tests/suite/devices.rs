//! `--device` and `devices`. The tests that need an adapter take the first, which may be a software one.

use std::io::Write;

use crate::common::{COUNTS, User, stop, wait_until};
use serde_json::{Value, json};

/// Makes the Vulkan loader find no driver.
const WITHOUT_DRIVER: &str = "VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none";

/// Returns the name of adapter 0. Without one, it names the skipped test, or fails if `QUEENS_TEST_GPU` is set.
fn find_adapter(user: &User) -> Option<String> {
    let name = user
        .queens("devices", "")
        .ok()
        .split('\t')
        .nth(1)
        .map(str::to_owned);
    if name.is_none() {
        assert!(
            std::env::var_os("QUEENS_TEST_GPU").is_none(),
            "QUEENS_TEST_GPU is set, and there is no adapter"
        );
        // The test harness captures `eprintln!`, but not this.
        let test = std::thread::current();
        _ = writeln!(
            std::io::stderr(),
            "skipped, as there is no GPU adapter: {}",
            test.name().unwrap_or_default()
        );
    }
    name
}

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
#[cfg(all(target_os = "linux", feature = "gpu"))]
fn without_a_driver_only_an_explicit_gpu_is_an_error() {
    let user = User::new();
    let listed = user.run(&format!("{WITHOUT_DRIVER} queens devices"));
    assert!(listed.err.contains("Vulkan driver") && listed.ok().is_empty());
    for command in [
        "count 8 --device gpu",
        "count 8 --limit 2 --device gpu:0",
        "bench --devices cpu,gpu",
    ] {
        user.run(&format!("{WITHOUT_DRIVER} queens {command}"))
            .assert_refused("no GPU adapter");
    }
    let count = user.run(&format!(
        "{WITHOUT_DRIVER} queens count 16 --device auto -f json"
    ));
    assert_eq!(count.err, "");
    assert_eq!(parse_json(&count.out)["devices"], json!(["cpu"]));
}

#[test]
fn a_device_that_is_misspelled_or_has_no_effect_is_reported() {
    let user = User::new();
    for name in ["tpu", "gpu:", "gpu:0,x", "gpu:-1"] {
        user.queens(&format!("count 8 --device {name}"), "")
            .assert_refused("is not a device");
    }
    user.queens("bench --job first --devices gpu", "")
        .assert_refused("only the job count");
    let merged = user.run("queens count 8 --shard 0/1 | queens merge - --device cpu");
    assert!(merged.err.contains("--device has no effect"));
}

#[test]
fn shards_of_two_devices_merge_and_are_audited_on_another() {
    let user = User::new();
    let Some(name) = find_adapter(&user) else {
        return;
    };
    let on_gpu =
        user.run("queens count 14 --scheme split-2 --shard 0/2 --device gpu:0 | tee 0.json");
    assert!(on_gpu.err.contains("recounted on the CPU"), "{on_gpu:?}");
    let record = parse_json(&on_gpu.out);
    assert_eq!(record["devices"], json!([name]));
    assert!(record["recounted_units"].as_u64() > Some(0));

    user.run("queens count 14 --scheme split-2 --shard 1/2 --device cpu > 1.json")
        .ok();
    let merged = user.run("queens merge ?.json --unique -f json --audit 99 --device gpu:0");
    assert!(
        merged.err.contains(&format!("recomputed on {name}")),
        "{merged:?}"
    );
    let total = parse_json(&merged.ok());
    assert_eq!(total["solutions"], "45752");
    assert_eq!(total["devices"].as_array().unwrap().len(), 2);
}

#[test]
fn the_cpu_takes_what_a_gpu_cannot_count_and_says_so() {
    let user = User::new();
    let Some(_) = find_adapter(&user) else { return };
    let table = user.queens("count 9..13 --device gpu:0", "");
    assert!(
        table.err.contains("this count has prefix-1")
            && table.err.contains("too few unplaced queens"),
        "{table:?}"
    );
    assert_eq!(
        table.ok(),
        (9..=13)
            .map(|size| format!("{size} {}\n", COUNTS[size]))
            .collect::<String>()
    );
    user.queens("count 8 --device gpu:99", "")
        .assert_refused("no adapter 99");
}

#[test]
fn an_interrupted_gpu_count_resumes_on_the_cpu() {
    let user = User::new();
    let Some(name) = find_adapter(&user) else {
        return;
    };
    let count_until_saved = |device: &str, is_saved: &dyn Fn(&str) -> bool| {
        let count = user.start(&format!(
            "queens count 23 --device {device} --checkpoint saved"
        ));
        wait_until(|| {
            std::fs::read_to_string(user.path("saved")).is_ok_and(|text| is_saved(&text))
        });
        stop(count, "INT")
    };
    let on_gpu = count_until_saved("gpu:0", &|text| text.contains(&name));
    assert!(
        on_gpu.signal == Some(2) && on_gpu.err.contains("progress is saved"),
        "{on_gpu:?}"
    );
    let saved = user.read("saved");
    let on_cpu = count_until_saved("cpu", &|text| text.len() > saved.len());
    assert!(
        on_cpu.err.contains("resuming") && user.read("saved").starts_with(&saved),
        "{on_cpu:?}"
    );
}

#[test]
fn bench_times_each_device() {
    let user = User::new();
    let Some(_) = find_adapter(&user) else { return };
    user.run("queens bench --sizes 11,12 --engines split --devices cpu,gpu:0 --repeats 1 --time-limit 100 -j 2 --output .").ok();
    let report = parse_json(&user.read("bench.json"));
    let results = report["results"].as_array().unwrap();
    let on_gpu: Vec<_> = results
        .iter()
        .filter(|result| result["rival"] == "queens split gpu:0 -j 2")
        .collect();
    assert_eq!((results.len(), on_gpu.len()), (3, 1));
    assert_eq!(on_gpu[0]["outcome"], "right");
}

#[test]
fn an_estimate_forecasts_the_device_that_would_count() {
    let user = User::new();
    let Some(name) = find_adapter(&user) else {
        return;
    };
    let estimate = |device| {
        parse_json(
            &user
                .queens(
                    &format!("count 16 --estimate --runs 10 -f json --device {device}"),
                    "",
                )
                .ok(),
        )
    };
    assert_eq!(estimate("cpu")["devices"], json!(["cpu"]));
    assert_eq!(estimate("gpu:0")["devices"], json!([name]));
}
