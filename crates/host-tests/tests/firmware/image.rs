//! What an ELF file takes of a chip, and what it must not link.

use std::{fs, ops::Range, path::Path};

use object::{
    Object, ObjectSection, ObjectSegment, ObjectSymbol, SectionKind, read::elf::ElfFile32,
};

const MOST_DATA_BYTES: u64 = 256;

/// What every Rust allocator is called through, and C's.
const ALLOCATOR: [&str; 4] = ["__rust_alloc", "__rust_no_alloc_shim", "malloc", "_sbrk"];

#[derive(Debug, PartialEq)]
pub(crate) enum Fault {
    Allocator,
    SoftFloat(String),
    Data { bytes: u64 },
}

pub(crate) struct Image(Vec<u8>);

impl Image {
    pub(crate) fn open(path: &Path) -> Self {
        Self(fs::read(path).unwrap())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn elf(&self) -> ElfFile32<'_> {
        ElfFile32::parse(&*self.0).unwrap()
    }

    /// Vectors, code, constants and the first values of `.data`.
    pub(crate) fn flash_bytes(&self) -> u64 {
        self.elf().segments().map(|segment| segment.file_range().1).sum()
    }

    pub(crate) fn data_bytes(&self) -> u64 {
        self.bytes_of(SectionKind::Data)
    }

    /// All of RAM but the stack.
    pub(crate) fn static_bytes(&self) -> u64 {
        self.data_bytes() + self.bytes_of(SectionKind::UninitializedData)
    }

    fn bytes_of(&self, kind: SectionKind) -> u64 {
        self.elf().sections().filter(|it| it.kind() == kind).map(|it| it.size()).sum()
    }

    /// The address of a symbol that the linker script defines.
    pub(crate) fn address(&self, name: &str) -> u64 {
        self.elf().symbol_by_name(name).unwrap_or_else(|| panic!("no {name}")).address()
    }

    /// The RAM that the stack may grow into.
    pub(crate) fn stack(&self) -> Range<u64> {
        self.address("_stack_end")..self.address("_stack_start")
    }

    /// The size of the `static` named `WORLD`.
    pub(crate) fn world_bytes(&self) -> u64 {
        let elf = self.elf();
        let mut symbols = elf.symbols();
        symbols.find(|it| it.name().unwrap().contains("5WORLD")).expect("a WORLD").size()
    }

    pub(crate) fn faults(&self) -> Vec<Fault> {
        let elf = self.elf();
        let names: Vec<_> = elf.symbols().map(|symbol| symbol.name().unwrap()).collect();
        assert!(names.contains(&"Reset"), "a stripped image would pass whatever it links");
        // An allocator that was inlined shows only in the debug information.
        let inlined = elf.section_by_name(".debug_str").expect("debug information");
        let inlined = String::from_utf8_lossy(inlined.data().unwrap());

        let mut faults = Vec::new();
        let is_allocator = |name: &str| ALLOCATOR.iter().any(|part| name.contains(part));
        if names.iter().copied().chain(inlined.split('\0')).any(is_allocator) {
            faults.push(Fault::Allocator);
        }
        let floats = names.iter().filter(|name| is_soft_float(name));
        faults.extend(floats.map(|name| Fault::SoftFloat(name.to_string())));
        if self.data_bytes() > MOST_DATA_BYTES {
            faults.push(Fault::Data { bytes: self.data_bytes() });
        }
        faults
    }
}

/// Arm's names, such as `__aeabi_dmul` and `__aeabi_i2f`; GCC's, such as `__addsf3` and
/// `__fixdfsi`; and whatever they call in Rust.
fn is_soft_float(name: &str) -> bool {
    if let Some(routine) = name.strip_prefix("__aeabi_") {
        let starts = ["f", "d", "h2", "cf", "cd"].iter().any(|start| routine.starts_with(start));
        return starts || routine.ends_with("2f") || routine.ends_with("2d");
    }
    let is_plain = |routine: &str| routine.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let has_float_mode = |routine: &str| routine.contains("sf") || routine.contains("df");
    name.strip_prefix("__").is_some_and(|routine| is_plain(routine) && has_float_mode(routine))
        || ["compiler_builtins5float", "4libm"].iter().any(|path| name.contains(path))
}

#[test]
fn float_routines_are_told_from_integer_ones() {
    for name in ["__aeabi_fadd", "__aeabi_ul2d", "__aeabi_cdcmple", "__divsf3", "__fixdfsi"] {
        assert!(is_soft_float(name), "{name}");
    }
    for name in ["__aeabi_lmul", "__aeabi_uldivmod", "__aeabi_memclr4", "__udivmoddi4", "__sdata"] {
        assert!(!is_soft_float(name), "{name}");
    }
}
