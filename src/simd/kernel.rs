//! Which back end runs, decided when the program runs.

use super::Bytes;
use super::portable::Portable;
use crate::types::{Error, Kernel};

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Kernel> {
        Self::ALL
            .iter()
            .copied()
            .filter(|&kernel| Backend::new(kernel).is_ok())
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Kernel {
        Self::available().next().unwrap_or(Kernel::Portable)
    }
}

/// Work written once for every back end.
pub(crate) trait SimdTask {
    type Output;
    fn run<L: Bytes>(self, simd: L) -> Self::Output;
}

/// A kernel that this CPU is known to have.
#[derive(Clone, Copy)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(super::neon::Neon),
    Portable,
    /// The layout of AVX-512, on any processor.
    #[cfg(test)]
    WidePortable,
}

impl Backend {
    pub fn new(kernel: Kernel) -> Result<Self, Error> {
        let backend = match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => super::avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => super::avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Kernel::Neon => super::neon::Neon::detect().map(Self::Neon),
            Kernel::Portable => Some(Self::Portable),
            _ => None,
        };
        backend.ok_or(Error::KernelUnavailable(kernel))
    }

    pub fn run<T: SimdTask>(self, task: T) -> T::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => task.run(simd),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => task.run(simd),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(simd) => task.run(simd),
            Self::Portable => task.run(Portable::<16>),
            #[cfg(test)]
            Self::WidePortable => task.run(Portable::<32>),
        }
    }

    /// Runs plain code with this back end's instructions at the compiler's disposal.
    #[inline(always)]
    pub fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> SimdTask for Plain<F> {
            type Output = R;
            fn run<L: Bytes>(self, simd: L) -> R {
                simd.enter(self.0)
            }
        }
        self.run(Plain(work))
    }

    /// The bytes of its vectors.
    pub fn bytes(self) -> usize {
        struct Width;
        impl SimdTask for Width {
            type Output = usize;
            fn run<L: Bytes>(self, _: L) -> usize {
                L::BYTES
            }
        }
        self.run(Width)
    }

    /// Every back end that this CPU can run.
    #[cfg(test)]
    pub fn available() -> Vec<Self> {
        Kernel::available()
            .map(|kernel| Self::new(kernel).unwrap())
            .chain([Self::WidePortable])
            .collect()
    }
}
