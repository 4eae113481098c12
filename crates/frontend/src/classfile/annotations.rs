//! The annotations that reflection would see on a class or member (JVMS 4.7.16).

use super::{Attributes, Constant, Malformed, Pool, Reader, descriptor};

const MAX_NESTING: usize = 32;

#[derive(Debug, Clone)]
pub struct Annotation {
    pub class: &'static str,
    /// Only those that the source spells out.
    pub elements: Vec<(&'static str, Element)>,
}

#[derive(Debug, Clone)]
pub enum Element {
    Boolean(bool),
    Integer(i64),
    Text(&'static str),
    Enum(&'static str),
    Class(&'static str),
    Array(Vec<Element>),
    /// A floating-point number or a nested annotation.
    Other,
}

impl Attributes {
    pub fn annotations(&self) -> Result<Vec<Annotation>, Malformed> {
        let Some(mut table) = self.find("RuntimeVisibleAnnotations") else { return Ok(Vec::new()) };
        table.list(|reader| Annotation::read(reader, self.pool, 0))
    }
}

impl Annotation {
    fn read(reader: &mut Reader, pool: &Pool, depth: usize) -> Result<Annotation, Malformed> {
        let class = descriptor::class_name(pool.utf8(reader.u16()?)?);
        let elements = reader.list(|reader| Ok((pool.utf8(reader.u16()?)?, Element::read(reader, pool, depth)?)))?;
        Ok(Annotation { class, elements })
    }

    pub fn get(&self, name: &str) -> Option<&Element> {
        self.elements.iter().find(|(each, _)| *each == name).map(|(_, element)| element)
    }
}

impl Element {
    fn read(reader: &mut Reader, pool: &Pool, depth: usize) -> Result<Element, Malformed> {
        if depth > MAX_NESTING {
            return Err(Malformed::new(format!("an annotation has more than {MAX_NESTING} levels")));
        }
        Ok(match reader.u8()? {
            b's' => Element::Text(pool.utf8(reader.u16()?)?),
            b'c' => Element::Class(descriptor::class_name(pool.utf8(reader.u16()?)?)),
            b'e' => Element::Enum(reader.u16().and_then(|_| pool.utf8(reader.u16()?))?),
            b'[' => Element::Array(reader.list(|reader| Element::read(reader, pool, depth + 1))?),
            b'@' => Annotation::read(reader, pool, depth + 1).map(|_| Element::Other)?,
            tag => match pool.constant(reader.u16()?)? {
                Constant::Int(value) if tag == b'Z' => Element::Boolean(value != 0),
                Constant::Int(value) => Element::Integer(value.into()),
                Constant::Long(value) => Element::Integer(value),
                _ => Element::Other,
            },
        })
    }
}
