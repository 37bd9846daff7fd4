//! Leases, verification and recovery, with a mock GPU.

use std::assert_matches;
use std::time::Duration;

use super::*;
use crate::scheme::Pieces;
use crate::solver::count::queue::{Consumer, PieceQueue};
use crate::storage::{PieceResult, PieceResults, Subtotal};
use crate::types::Error;

const BOARD_SIZE: u32 = 16;
const SOLUTION_COUNT: u128 = 14_772_512;

fn select_optional(adapter: MockAdapter) -> GpuSelection {
    GpuSelection::Adapters {
        adapters: vec![Arc::new(adapter)],
        is_required: false,
    }
}

fn select_auto(adapter: &MockAdapter, min_remaining_time: Duration) -> GpuSelection {
    let adapter = Arc::new(adapter.clone());
    GpuSelection::Auto {
        min_remaining_time,
        find_adapter: Box::new(move || Some(adapter.clone())),
    }
}

/// Adds 8, which the check modulo 8 misses, to each subtotal from result `first_index` on.
fn create_corrupt_adapter(first_index: usize) -> MockAdapter {
    MockAdapter::new(move |index, result, _| {
        let error = if index >= first_index { 8 } else { 0 };
        Ok(UnitResult {
            subtotal: result.subtotal.map(|subtotal| subtotal + error),
            ..result
        })
    })
}

/// Cancels `job_watch` once the GPU has finished some pieces.
fn create_interrupted_adapter(job_watch: &Watch) -> MockAdapter {
    let job_watch = job_watch.clone();
    MockAdapter::new(move |index, result, _| {
        let progress = job_watch.progress();
        if progress.fraction > Some(progress.resumed + 0.1) {
            job_watch.cancel();
        } else if index > 20 {
            // The pool gets time to verify the shaders.
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(result)
    })
}

fn list_subtotals(job: &mut CountJob) -> Vec<Subtotal> {
    job.record().unwrap().stored.subtotals
}

#[test]
fn each_piece_has_the_same_subtotal_on_any_devices() {
    let problem = Problem::new(BOARD_SIZE);
    let expected = list_subtotals(&mut create_job(&problem, GpuSelection::None, &Watch::new()).0);
    let mut second = MockAdapter::default();
    second.info.name = "second mock".to_owned();
    let two_gpus = GpuSelection::Adapters {
        adapters: vec![Arc::new(MockAdapter::default()), Arc::new(second)],
        is_required: true,
    };
    for selection in [
        require(MockAdapter::default()),
        two_gpus,
        select_auto(&MockAdapter::default(), Duration::ZERO),
    ] {
        let is_explicit = matches!(selection, GpuSelection::Adapters { .. });
        let watch = Watch::new();
        let (mut job, faults) = create_job(&problem, selection, &watch);
        assert_eq!(list_subtotals(&mut job), expected);
        assert_eq!(watch.progress().fraction, Some(1.0));
        let count = job.count().unwrap();
        assert!(
            !is_explicit
                || (count.recounted_unit_count > 0
                    && count.devices.iter().all(|name| name.ends_with("mock")))
        );
        assert_eq!(*lock(&faults), []);
    }
}

#[test]
fn auto_opens_no_gpu_for_a_short_count() {
    let adapter = MockAdapter::default();
    let problem = Problem::new(BOARD_SIZE);
    let (mut job, _) = create_job(
        &problem,
        select_auto(&adapter, Duration::from_secs(1_000_000)),
        &Watch::new(),
    );
    assert_eq!(job.count().unwrap().devices, ["cpu"]);
    assert_eq!(adapter.open_count.load(Relaxed), 0);
}

#[test]
fn the_pool_finishes_the_pieces_of_a_stalled_gpu() {
    let adapter = MockAdapter::new(|_, result, watch| {
        while !watch.is_cancelled() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(result)
    });
    let problem = Problem::new(BOARD_SIZE);
    let count = create_job(
        &problem,
        select_auto(&adapter, Duration::ZERO),
        &Watch::new(),
    )
    .0
    .count()
    .unwrap();
    assert_eq!(count.boards, SOLUTION_COUNT);
}

#[test]
fn a_wrong_subtotal_fails_a_required_gpu_and_makes_the_pool_recount_for_another() {
    let problem = Problem::new(BOARD_SIZE);
    // From index 60 on, the GPU has had pieces accepted before the error is found.
    for first_index in [0, 60] {
        let (mut job, faults) = create_job(
            &problem,
            require(create_corrupt_adapter(first_index)),
            &Watch::new(),
        );
        assert_matches!(
            job.count(),
            Err(Error::Device(DeviceError::Failed {
                fault: GpuFault::Mismatch { .. },
                ..
            }))
        );
        assert_eq!((job.share_done(), lock(&faults).len()), (0.0, 0));

        let (mut job, faults) = create_job(
            &problem,
            select_optional(create_corrupt_adapter(first_index)),
            &Watch::new(),
        );
        let count = job.count().unwrap();
        assert_eq!(
            (count.boards, count.devices),
            (SOLUTION_COUNT, &["cpu".to_owned()][..])
        );
        assert_matches!(
            lock(&faults)[..],
            [DeviceError::Failed {
                fault: GpuFault::Mismatch { .. },
                ..
            }]
        );
    }
}

#[test]
fn a_checkpoint_resumes_on_another_device_and_loses_only_the_pieces_of_a_wrong_one() {
    let problem = Problem::new(BOARD_SIZE);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("count.checkpoint");
    let open_job = |selection, watch: &Watch| {
        let (mut job, _) = create_job(&problem, selection, watch);
        job.keep_progress_in(&path, |error| panic!("{error}"))
            .unwrap();
        job
    };
    let count_some_pieces = |name: &str| {
        let watch = Watch::new();
        let mut adapter = create_interrupted_adapter(&watch);
        adapter.info.name = name.to_owned();
        let mut job = open_job(require(adapter), &watch);
        let resumed_share = job.share_done();
        assert_matches!(job.count(), Err(Error::Cancelled));
        job.share_done() - resumed_share
    };
    let [discarded_share, kept_share] = ["mock", "other"].map(count_some_pieces);
    assert!(discarded_share > 0.0 && kept_share > 0.0);

    assert_matches!(
        open_job(require(create_corrupt_adapter(0)), &Watch::new()).count(),
        Err(Error::Device(_))
    );
    assert!(!std::fs::read_to_string(&path).unwrap().contains("mock"));
    let mut job = open_job(GpuSelection::None, &Watch::new());
    assert!((job.share_done() - kept_share).abs() < 1e-9);
    let count = job.count().unwrap();
    assert_eq!(count.boards, SOLUTION_COUNT);
    assert_eq!(count.devices, ["cpu", "other"]);
}

#[test]
fn the_pool_continues_after_a_driver_error_or_a_panic() {
    let problem = Problem::new(BOARD_SIZE);
    for panics in [false, true] {
        let adapter = MockAdapter::new(move |index, result, _| match index {
            ..50 => Ok(result),
            _ if panics => panic!("an injected panic"),
            _ => Err(GpuFault::Driver("injected".to_owned())),
        });
        let (mut job, faults) = create_job(&problem, require(adapter), &Watch::new());
        assert_eq!(job.count().unwrap().boards, SOLUTION_COUNT);
        assert_matches!(
            lock(&faults)[..],
            [DeviceError::Failed {
                fault: GpuFault::Driver(_),
                ..
            }]
        );
    }
}

#[test]
fn a_revocation_after_the_last_piece_reopens_the_queue() {
    let gpu: Arc<str> = "mock".into();
    let queue = PieceQueue::new(
        Pieces::new(4, 2),
        vec![0, 1],
        PieceResults::new(),
        &Watch::new(),
    );
    let gpu_result = || PieceResult {
        subtotal: Subtotal(8),
        gpu: Some(gpu.clone()),
    };
    queue.lease(Consumer::Gpu).unwrap().finish(gpu_result());
    let gpu_lease = queue.lease(Consumer::Gpu).unwrap();
    assert!(queue.lease(Consumer::Gpu).is_none());
    queue
        .lease(Consumer::Pool)
        .unwrap()
        .finish(PieceResult::from_pool(2));
    assert!(gpu_lease.watch().is_cancelled() && queue.get_watch().is_cancelled());
    gpu_lease.finish(gpu_result());
    assert_eq!(queue.get_total(), 10);

    queue.revoke(&gpu);
    assert_matches!(queue.take_outcome(), None);
    queue.lease(Consumer::Gpu).unwrap().finish(gpu_result());
    queue
        .lease(Consumer::Pool)
        .unwrap()
        .finish(PieceResult::from_pool(1));
    assert_matches!(queue.take_outcome(), Some(Ok(())));
    assert_eq!(queue.get_total(), 3);
    assert!(
        queue
            .take_changes()
            .finished
            .iter()
            .all(|(_, result)| result.gpu.is_none())
    );
}
