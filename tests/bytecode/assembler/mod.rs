//! Writes class files byte by byte, and checks nothing, so that it can write wrong ones.

mod code;
mod opcodes;
mod pool;

use pool::Pool;

pub const INSTANCE: u16 = 0x0001;
pub const STATIC: u16 = 0x0009;
const PUBLIC_SUPER: u16 = 0x0021;

pub struct Class {
    pub name: String,
    parent: String,
    version: u16,
    pool: Pool,
    fields: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
}

impl Class {
    /// A class of version 49, the last that never has stack maps.
    pub fn new(name: &str) -> Class {
        Class {
            name: name.into(),
            parent: "java/lang/Object".into(),
            version: 49,
            pool: Pool::default(),
            fields: Vec::new(),
            methods: Vec::new(),
        }
    }

    pub fn version(self, version: u16) -> Class {
        Class { version, ..self }
    }

    pub fn extends(self, parent: &str) -> Class {
        Class { parent: parent.into(), ..self }
    }

    pub fn field(mut self, flags: u16, name: &str, descriptor: &str) -> Class {
        self.fields.push(shorts(&[flags, self.pool.text(name), self.pool.text(descriptor), 0]));
        self
    }

    /// A static field of type `String`, with any literal as its constant value.
    pub fn constant(mut self, name: &str, literal: &str) -> Class {
        let header = shorts(&[STATIC, self.pool.text(name), self.pool.text("Ljava/lang/String;"), 1]);
        let value = shorts(&[self.pool.constant(literal)]);
        self.fields.push([header, attribute(self.pool.text("ConstantValue"), &value)].concat());
        self
    }

    /// `source` is in the notation that `code` describes.
    pub fn method(mut self, flags: u16, name: &str, descriptor: &str, source: &str) -> Class {
        let header = shorts(&[flags, self.pool.text(name), self.pool.text(descriptor), 1]);
        let code = code::assemble(source, &mut self.pool);
        self.methods.push([header, attribute(self.pool.text("Code"), &code)].concat());
        self
    }

    pub fn main(self, source: &str) -> Class {
        self.method(STATIC, "main", "([Ljava/lang/String;)V", source)
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        let header = shorts(&[PUBLIC_SUPER, self.pool.class(&self.name), self.pool.class(&self.parent), 0]);
        // Before 45.3 the Code attribute had another layout.
        let minor = if self.version == 45 { 3 } else { 0 };
        let magic = shorts(&[0xcafe, 0xbabe, minor, self.version]);
        let mut attributes = Vec::new();
        if !self.pool.bootstraps.is_empty() {
            attributes.push(attribute(self.pool.text("BootstrapMethods"), &table(&self.pool.bootstraps)));
        }
        [magic, self.pool.into_bytes(), header, table(&self.fields), table(&self.methods), table(&attributes)].concat()
    }
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn table(entries: &[Vec<u8>]) -> Vec<u8> {
    [shorts(&[entries.len().try_into().unwrap()]), entries.concat()].concat()
}

fn attribute(name: u16, body: &[u8]) -> Vec<u8> {
    [&name.to_be_bytes()[..], &u32::try_from(body.len()).unwrap().to_be_bytes(), body].concat()
}
