//! Shards add up to the total, and nothing less ever passes for it.

use crate::common::{COUNTS, User, fixture};
use queens::{Error, Kernel, Merge, Problem, Shard, Solver, Square};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Shard 1 of 2 for N = 14, as format version 1 wrote it.
const FIXTURE: &str = "shard-14-v1.json";

fn with_shards(n: u32, shards: u32) -> User {
    let user = User::new();
    (0..shards).for_each(|index| {
        user.write(
            &format!("{index}.json"),
            user.queens(&format!("count {n} --shard {index}/{shards}"), "")
                .ok(),
        );
    });
    user
}

/// The record with one subtotal changed, and a checksum made as the format's description says.
fn forged(record: &str, change: i64) -> String {
    let mut record: Value = serde_json::from_str(record).unwrap();
    let subtotal: i64 = record["subtotals"][0].as_str().unwrap().parse().unwrap();
    record["subtotals"][0] = (subtotal + change).to_string().into();
    let hex = |text: &str| {
        Sha256::digest(text)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let fields = ["scheme", "pieces", "shard", "shards"].map(|name| &record[name]);
    let words: Vec<String> = fields
        .into_iter()
        .chain(record["subtotals"].as_array().unwrap())
        .map(Value::to_string)
        .collect();
    record["checksum"] = hex(&format!(
        "{} {} {}",
        record["n"],
        hex(""),
        words.join(" ").replace('"', "")
    ))
    .into();
    record.to_string()
}

#[test]
fn shards_add_up_for_any_number_of_them() {
    for (n, shards) in [(0, 2), (1, 1), (6, 50), (13, 3), (15, 16), (12, 100)] {
        let problem = Problem::new(n);
        let mut merge = Merge::new();
        for index in 0..shards {
            let shard = Shard::new(index, shards).unwrap();
            let record = Solver::new()
                .count_job(&problem, Some(shard))
                .unwrap()
                .record()
                .unwrap();
            merge.read("record", record.to_string().as_bytes()).unwrap();
        }
        assert_eq!(
            merge.total(&Solver::new()).unwrap().boards,
            COUNTS[n as usize]
        );
    }
}

#[test]
#[cfg(unix)]
fn merge_takes_records_as_they_come() {
    let user = with_shards(14, 3);
    assert_eq!(
        user.run("queens merge 2.json 0.json 1.json 0.json").ok(),
        "365596\n"
    );
    assert_eq!(
        user.run("cat *.json | queens merge - --unique").ok(),
        "45752\n"
    );
    assert!(
        user.run("queens merge *.json -f json")
            .ok()
            .starts_with("{\"n\":14,\"solutions\":\"365596\"")
    );

    let pretty =
        serde_json::to_string_pretty(&serde_json::from_str::<Value>(&user.read("0.json")).unwrap())
            .unwrap();
    user.write(
        "0.json",
        format!("\u{feff}{pretty}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    user.write(
        "1.json",
        format!("resuming from a file\r\n\r\n{}", user.read("1.json")),
    );
    user.write("requeued.json", "");
    assert_eq!(user.run("queens merge *.json").ok(), "365596\n");
}

#[test]
#[cfg(unix)]
fn a_board_is_sharded_and_audited_too() {
    let user = User::new();
    user.write("board", "0 0 0 4 0 0 0 0 0 0 0 0 0 0");
    let merged = user.run(
        "for i in 0 1; do queens count --board board --shard $i/2; done > all; queens merge all --audit 99",
    );
    assert_eq!(
        merged.ok(),
        user.run("queens count --board board --engine backtrack")
            .ok()
    );
    user.run("queens merge all --unique")
        .assert_refused("empty board");
}

#[test]
#[cfg(unix)]
fn missing_shards_are_listed_for_sbatch_only_under_slurm() {
    let user = with_shards(12, 10);
    user.run("SLURM_JOB_ID=1 queens merge 4.json 5.json 7.json")
        .assert_refused("--array=0-3,6,8-9");
    user.write("9.json", "");
    user.run("queens merge *.json")
        .assert_refused("--shard I/10, for I in 9\n9.json holds no record");
}

#[test]
#[cfg(unix)]
fn records_that_disagree_are_refused_by_name() {
    let user = with_shards(14, 2);
    let others = [
        ("13 --shard 1/2", "N"),
        ("14 --shard 1/3", "the number of shards"),
        ("14 --shard 1/2 --engine backtrack", "their scheme"),
    ];
    for (arguments, what) in others {
        let ran = user.run(&format!(
            "queens count {arguments} > other; queens merge 0.json other"
        ));
        ran.assert_refused(&format!(
            "0.json and other are mismatched: they differ in {what}"
        ));
    }
    user.write("other", forged(&user.read("1.json"), 8));
    user.run("queens merge *.json other")
        .assert_refused("1.json and other conflict");
    user.write(
        "other",
        user.read("1.json")
            .replace("\"version\":1", "\"version\":2"),
    );
    user.run("queens merge 0.json other")
        .assert_refused("newer");
    user.write("other", &user.read("1.json")[..100]);
    user.run("queens merge 0.json other")
        .assert_refused("other holds a damaged record");
}

#[test]
fn a_forgery_fails_the_check_modulo_8_or_the_audit() {
    let user = with_shards(14, 2);
    let honest = user.queens("merge 0.json 1.json --audit 2", "");
    assert!(
        honest
            .err
            .contains("audit passed: 2 pieces agree when recomputed by the other method"),
        "{honest:?}"
    );
    let record = user.read("1.json");
    user.write("1.json", forged(&record, 3));
    user.queens("merge 0.json 1.json", "")
        .assert_refused("modulo 8");
    user.write("1.json", forged(&record, 8));
    user.queens("merge 0.json 1.json --audit 1000", "")
        .assert_refused("audit FAILED: 1.json gives piece 1");
}

#[test]
fn a_version_1_record_opens_and_no_flipped_bit_changes_the_total() {
    let problem = Problem::new(14);
    let whole = fixture(FIXTURE);
    let solver = Solver::new().threads(1);
    let other = solver
        .count_job(&problem, Some(Shard::new(0, 2).unwrap()))
        .unwrap()
        .record()
        .unwrap()
        .to_string();
    let merged = |record: &[u8]| {
        let mut merge = Merge::new();
        merge.read("other", other.as_bytes())?;
        merge.read("fixture", record)?;
        Ok::<_, Error>((merge.total(&solver)?.boards, merge))
    };
    let (boards, merge) = merged(&whole).unwrap();
    assert_eq!(
        (boards, merge.audit(&solver, usize::MAX, 0).is_ok()),
        (COUNTS[14], true)
    );

    for (at, bit) in (0..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << bit;
        match merged(&damaged) {
            Ok((boards, _)) => assert_eq!(boards, COUNTS[14]),
            Err(error) => assert!(
                matches!(error, Error::Record(_)),
                "bit {bit} of byte {at}: {error}"
            ),
        }
    }
    assert!((0..whole.len() - 1).all(|length| merged(&whole[..length]).is_err()));
}

/// Stored subtotals are worth something only while each piece of their scheme means the same.
#[test]
fn every_scheme_still_gives_the_subtotals_that_version_1_stored() {
    let records = String::from_utf8(fixture("schemes-v1.jsonl")).unwrap();
    for record in records.lines() {
        let mut merge = Merge::new();
        merge.read("fixture", record.as_bytes()).unwrap();
        let audits = merge.audit(&Solver::new(), usize::MAX, 0).unwrap();
        assert!(audits[0].pieces > 1, "{record}");
    }
    assert_eq!(records.lines().count(), 9);
}

#[test]
fn merge_says_what_is_unfinished_and_takes_no_other_engine() {
    let user = with_shards(12, 2);
    user.queens("merge 0.json 1.json --engine backtrack", "")
        .assert_refused("can't count by the scheme split-1");
    user.write("0.json", "");
    user.write("1.json", "\n");
    user.queens("merge 0.json 1.json", "")
        .assert_refused("their shards are unfinished: 0.json, 1.json");
}

/// The shell of Windows leaves a pattern for the program to expand.
#[test]
#[cfg(windows)]
fn merge_expands_a_pattern() {
    assert_eq!(
        with_shards(12, 3).queens("merge *.json", "").ok(),
        "14200\n"
    );
}

#[test]
fn the_records_in_the_results_give_the_published_count() {
    let mut merge = Merge::new();
    let solver = Solver::new();
    for shard in 0..8 {
        let path = format!(
            "{}/results/count-22/shard-{shard}.json",
            env!("CARGO_MANIFEST_DIR")
        );
        merge
            .read(&path, std::fs::File::open(&path).unwrap())
            .unwrap();
    }
    let count = merge.total(&solver).unwrap();
    assert_eq!(
        (count.boards, count.unique),
        (2_691_008_701_644, Some(336_376_244_042))
    );
    assert_eq!(merge.audit(&solver, 8, 1).unwrap()[0].pieces, 8);
}

#[test]
fn pieces_of_large_counts_have_their_pinned_subtotals() {
    assert_pinned_subtotals(|n| n <= 23);
}

#[test]
#[ignore = "takes half a minute"]
fn at_length_pieces_of_the_largest_counts_have_their_pinned_subtotals() {
    assert_pinned_subtotals(|n| n > 23);
}

/// Each line is one piece of a count too long to finish here, as a shard of its own.
fn assert_pinned_subtotals(takes_side: impl Fn(u32) -> bool) {
    let records = String::from_utf8(fixture("large-pieces.jsonl")).unwrap();
    for (record, kernel) in records
        .lines()
        .zip(Kernel::available().collect::<Vec<_>>().into_iter().cycle())
    {
        let pinned: Value = serde_json::from_str(record).unwrap();
        let number = |value: &Value| value.as_u64().unwrap() as u32;
        if !takes_side(number(&pinned["n"])) {
            continue;
        }
        let squares = |name: &str| {
            pinned[name]
                .as_array()
                .unwrap()
                .iter()
                .map(|pair| Square::new(number(&pair[0]), number(&pair[1])))
        };
        let problem = Problem::new(number(&pinned["n"]))
            .with_queens(squares("queens"))
            .unwrap()
            .with_blocked(squares("blocked"))
            .unwrap();
        let shard = Shard::new(number(&pinned["shard"]), number(&pinned["shards"])).unwrap();
        let solver = Solver::new()
            .kernel(kernel)
            .scheme(pinned["scheme"].as_str().unwrap().parse().unwrap());
        let counted = solver
            .count_job(&problem, Some(shard))
            .unwrap()
            .record()
            .unwrap();
        let counted: Value = serde_json::from_str(&counted.to_string()).unwrap();
        assert_eq!(
            (&counted["subtotals"], &counted["checksum"]),
            (&pinned["subtotals"], &pinned["checksum"])
        );
        assert_ne!(pinned["subtotals"][0], "0");
    }
    assert_eq!(records.lines().count(), 11);
}

#[test]
fn a_run_that_was_begun_under_split_1_is_finished_under_it() {
    let user = User::new();
    user.write("0.json", fixture("shard-16-v1.json"));
    user.queens("merge 0.json", "")
        .assert_refused("for I in 1, and with --scheme split-1");
    user.write("1.json", user.queens("count 16 --shard 1/2", "").ok());
    user.queens("merge 0.json 1.json", "")
        .assert_refused("count them all with --scheme split-1");
    user.write(
        "1.json",
        user.queens("count 16 --shard 1/2 --scheme split-1", "")
            .ok(),
    );
    assert_eq!(
        user.queens("merge 0.json 1.json --audit 3", "").ok(),
        "14772512\n"
    );

    user.write("saved", fixture("count-18-v1.checkpoint"));
    let resumed = user.queens("count 18 --checkpoint saved", "");
    assert!(
        resumed.err.contains("resuming") && resumed.out == "666090624\n",
        "{resumed:?}"
    );
    assert!(user.read("saved").contains("split-1"));
}

#[test]
#[cfg(unix)]
fn concatenated_files_with_byte_order_marks_merge_and_all_kernels_are_named() {
    let user = User::new();
    let kernels = [Kernel::best(), Kernel::Portable];
    let records = (0..).zip(kernels).map(|(index, kernel)| {
        let record = user
            .queens(&format!("count 14 --shard {index}/2 --kernel {kernel}"), "")
            .ok();
        format!("\u{feff}{record}")
    });
    let merged = user
        .queens("merge - -f json", &records.collect::<String>())
        .ok();
    let merged: serde_json::Value = serde_json::from_str(&merged).unwrap();
    let mut names = kernels.map(Kernel::name).to_vec();
    names.dedup();
    assert_eq!(
        [&merged["solutions"], &merged["kernel"]],
        ["365596", &names.join(",")]
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes ten seconds"]
fn an_endless_record_ends_at_a_stated_limit_within_one_gigabyte() {
    let user = User::new();
    for (start, element, limit) in [
        (r#""subtotals":["#, r#""1","#, "limit of 8388608 elements"),
        (r#""blocked":["#, "[0,0],", "limit of 67108864 elements"),
        (r#""n":["#, "0,", "limit of 1048576 bytes"),
        (r#"""#, "key", "limit of 1048576 bytes"),
    ] {
        let header = r#"{"format":"queens shard","version":1,"#;
        let input = format!(r"{{ printf %s '{header}{start}'; yes '{element}' | tr -d '\n'; }}");
        user.run(&format!("ulimit -v 1000000; {input} | queens merge -"))
            .assert_refused(limit);
    }
}
