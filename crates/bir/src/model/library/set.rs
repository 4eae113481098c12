//! Sets. The cells are the elements, in no order, so sets of like objects are symmetric.

use crate::model::{Call, Extension, Fault, Operation, Order, Value};

pub struct Set;

impl Extension for Set {
    fn name(&self) -> &str {
        "Set"
    }

    fn members(&self) -> &str {
        "typedef type<'a>;
         expdef Set.type<'a> create<'a>('a ...);
         expdef 'a choose<'a>(Set.type<'a>);
         expdef 'a selectElement<'a>(Set.type<'a>);
         expdef boolean isEmpty<'a>(Set.type<'a>);
         expdef int size<'a>(Set.type<'a>);
         expdef boolean contains<'a>(Set.type<'a>, 'a);
         actiondef add<'a>(Set.type<'a>, 'a);
         actiondef remove<'a>(Set.type<'a>, 'a);
         expdef boolean forAll<'a>('a -> boolean, Set.type<'a>);
         expdef boolean exists<'a>('a -> boolean, Set.type<'a>);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "create" => |call| {
                let mut elements = Vec::new();
                call.arguments().iter().for_each(|&element| add(&mut elements, element));
                call.create(Order::Ignored, &elements)
            },
            "choose" | "selectElement" => |call| {
                let [set] = call.first();
                let index = call.count(set).and_then(|count| call.choose(count))?;
                call.cell(set, index)
            },
            "isEmpty" => |call| Ok((call.count(call.arguments()[0])? == 0).into()),
            "size" => |call| Ok((call.count(call.arguments()[0])? as i32).into()),
            "contains" => |call| {
                let [set, element] = call.first();
                Ok(call.cells(set)?.contains(&element).into())
            },
            "add" => |call| {
                let [set, element] = call.first();
                call.update(set, |elements| add(elements, element))
            },
            "remove" => |call| {
                let [set, element] = call.first();
                call.update(set, |elements| elements.retain(|&each| each != element))
            },
            "forAll" => |call| Ok((!verdicts(call)?.contains(&false)).into()),
            "exists" => |call| Ok(verdicts(call)?.contains(&true).into()),
            _ => return None,
        })
    }

    fn show(&self, _: &str, cells: &[String]) -> String {
        let mut elements = cells.to_vec();
        elements.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        format!("{{{}}}", elements.join(", "))
    }
}

fn add(elements: &mut Vec<Value>, element: Value) {
    elements.extend((!elements.contains(&element)).then_some(element));
}

/// Of every element. If it stopped early, the order would decide whether an error in the predicate is found.
fn verdicts(call: &mut Call) -> Result<Vec<bool>, Fault> {
    call.cells(call.arguments()[1])?.into_iter().map(|element| Ok(call.apply(0, &[element])?.is_true())).collect()
}
