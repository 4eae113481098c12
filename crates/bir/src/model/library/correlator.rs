//! A correlator passes an event on once one of several combinations of inputs has arrived.
//!
//! The first cell has a bit for each input that has arrived. The others are the combinations, as such bits.

use crate::model::{Extension, Operation, Order};

pub struct Correlator;

impl Extension for Correlator {
    fn name(&self) -> &str {
        "Correlator"
    }

    fn members(&self) -> &str {
        "typedef type;
         expdef Correlator.type create(int combinations ...);
         actiondef arrive(Correlator.type, int input, lazy boolean fires);
         expdef boolean isReset(Correlator.type);
         actiondef reset(Correlator.type);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "create" => |call| call.create(Order::Kept, &[&[0.into()], call.arguments()].concat()),
            "arrive" => |call| {
                let ([correlator, input], cells) = (call.first(), call.cells(call.arguments()[0])?);
                let input @ 0..32 = input.integer() else { return call.fail("inputs are numbered from 0 to 31") };
                let arrived = cells[0].integer() as i32 | 1 << input;
                let fires = cells[1..].iter().any(|combination| combination.integer() as i32 & !arrived == 0);
                call.assign(2, fires.into())?;
                call.update(correlator, |cells| cells[0] = if fires { 0 } else { arrived }.into())
            },
            "isReset" => |call| Ok((call.cell(call.arguments()[0], 0)?.integer() == 0).into()),
            "reset" => |call| call.update(call.arguments()[0], |cells| cells[0] = 0.into()),
            _ => return None,
        })
    }

    fn show(&self, _: &str, cells: &[String]) -> String {
        format!("has {} and waits for {}", cells[0], cells[1..].join(" or "))
    }
}
