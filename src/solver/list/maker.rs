//! What a worker does for a list: it makes a chunk of bytes of the boards in one task.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::Symmetry;
use crate::engine::fewest::Harvest;
use crate::engine::lanes;
use crate::engine::portfolio::{Branch, Stride, Walker};
use crate::format::Pen;
use crate::scheme::prefix::Prefix;
use crate::types::Engine;
use crate::util::{Cancelled, Produced, Producer, Watch};

/// A task stops here and leaves the rest to others. A `line` list of N = 16 never has to.
const MAX_CHUNK_BYTES: usize = 1 << 20;

/// Boards that have been found are written in tasks of this many, which fill a chunk in the longest format.
const BOARDS_PER_TASK: usize = 256;

/// Some boards in a row, each as some bytes.
#[derive(Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Chunk {
    pub fn boards(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn board(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    pub fn truncate(&mut self, boards: u64) {
        self.ends.truncate(boards.try_into().unwrap_or(usize::MAX));
        self.bytes
            .truncate(self.ends.last().map_or(0, |&end| end as usize));
    }
}

pub enum Task {
    Search(Branch),
    /// The open row of each open column, for some boards in order.
    Write(Vec<u8>),
}

impl Task {
    pub fn under(prefix: Prefix) -> Self {
        Self::Search(Branch::under(prefix))
    }

    pub fn to_write(harvest: &Harvest, columns: usize) -> Vec<Self> {
        let boards = harvest.sorted(columns);
        boards
            .chunks(BOARDS_PER_TASK * columns)
            .map(|boards| Self::Write(boards.to_vec()))
            .collect()
    }
}

pub struct Maker {
    pub walker: Walker,
    pub engine: Engine,
    pub unique: bool,
    /// Without a pen, a board's bytes are the open row of each open column. With one comes the row
    /// of each fixed queen.
    pub pen: Option<(Pen, Vec<u8>)>,
    /// The most boards that a search of a sparse branch may find before any can be given.
    pub most_unsorted: AtomicU64,
}

/// A chunk that is being made.
struct Filling<F> {
    chunk: Chunk,
    unique: bool,
    put: F,
    /// The board that filled it.
    last: Option<Prefix>,
}

impl<F: FnMut(&[u8], &mut Vec<u8>)> Filling<F> {
    #[inline]
    fn add(&mut self, queens: &[u8]) -> ControlFlow<()> {
        if self.unique && !Symmetry::leave_first(queens) {
            return Continue(());
        }
        (self.put)(queens, &mut self.chunk.bytes);
        self.chunk.ends.push(self.chunk.bytes.len() as u32);
        if self.chunk.bytes.len() < MAX_CHUNK_BYTES {
            return Continue(());
        }
        self.last = Some(queens.to_vec());
        Break(())
    }
}

impl Maker {
    fn make(
        &self,
        task: Task,
        watch: &Watch,
        put: impl FnMut(&[u8], &mut Vec<u8>),
    ) -> Result<Produced<Self>, Cancelled> {
        let Walker {
            open,
            search,
            backend,
        } = &self.walker;
        let mut filling = Filling {
            chunk: Chunk::default(),
            unique: self.unique,
            put,
            last: None,
        };
        let searches = |branches: Vec<Branch>| branches.into_iter().map(Task::Search).collect();
        let mut done = None;
        let rest = match task {
            Task::Write(boards) => {
                boards
                    .chunks(open.size())
                    .for_each(|queens| _ = filling.add(queens));
                done = boards.rchunks(open.size()).next().map(<[u8]>::to_vec);
                Vec::new()
            }
            Task::Search(branch) if branch.is_sparse => {
                match self.walker.by_fewest(
                    &branch,
                    self.most_unsorted.load(Relaxed),
                    true,
                    watch,
                )? {
                    Ok(harvest) => Task::to_write(&harvest, open.size()),
                    Err(parts) => searches(parts),
                }
            }
            Task::Search(branch) if self.engine == Engine::Fewest => {
                searches(self.walker.by_lanes(&branch, |prefix| {
                    let mut solutions = 0;
                    let flow = lanes::visit(search, *backend, prefix, watch, &mut |queens| {
                        solutions += 1;
                        filling.add(queens)
                    })?;
                    done = Some(filling.last.take().unwrap_or_else(|| prefix.to_vec()));
                    Ok(match flow {
                        Continue(cost) => Continue(Stride { solutions, cost }),
                        Break(()) => Break(done.clone().unwrap_or_default()),
                    })
                })?)
            }
            Task::Search(Branch { prefix, .. }) => {
                let mut add = |queens: &[u8]| filling.add(queens);
                match self.engine {
                    Engine::Lanes => _ = lanes::visit(search, *backend, &prefix, watch, &mut add)?,
                    _ => search.visit(&prefix, watch, add)?,
                }
                let later = filling
                    .last
                    .iter()
                    .flat_map(|last| search.after(last, prefix.len()));
                let later = later.map(Task::under).collect();
                done = Some(filling.last.unwrap_or(prefix));
                later
            }
        };
        Ok(Produced {
            output: (filling.chunk, done),
            rest,
        })
    }
}

impl Producer for Maker {
    type Task = Task;
    /// With the prefix up to which the list is then done, if that has moved on.
    type Output = (Chunk, Option<Prefix>);

    fn produce(&self, task: Task, watch: &Watch) -> Result<Produced<Self>, Cancelled> {
        let open = &self.walker.open;
        match &self.pen {
            None => self.make(task, watch, |queens, bytes| bytes.extend_from_slice(queens)),
            Some((pen, rows)) if rows.len() == open.size() => self.make(task, watch, pen.writer()),
            Some((pen, rows)) => {
                let mut write = pen.writer();
                let mut rows = rows.clone();
                self.make(task, watch, |queens, text| {
                    for (&column, &row) in open.columns.iter().zip(queens) {
                        rows[column as usize] = open.rows[usize::from(row)] as u8;
                    }
                    write(&rows, text);
                })
            }
        }
    }
}
