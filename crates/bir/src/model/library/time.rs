//! Relative time: a clock that jumps from one timeout to the next, and wraps at the hyper-period.
//!
//! The cells are the time, the hyper-period, and each rate group's period.

use crate::model::{Call, Extension, Fault, Operation, Order, Value};

pub struct Time;

impl Extension for Time {
    fn name(&self) -> &str {
        "Time"
    }

    fn members(&self) -> &str {
        "typedef Clock;
         expdef Time.Clock create(int periods ...);
         actiondef tick(Time.Clock);
         expdef int now(Time.Clock);
         expdef boolean isDue(Time.Clock, int group);
         expdef boolean mayTick(Time.Clock, int -> boolean isIdle);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "create" => |call| {
                let mut periods = call.arguments().iter().map(|period| period.integer() as i32);
                match periods.try_fold(1, least_common_multiple).filter(|_| !call.arguments().is_empty()) {
                    Some(hyper) => call.create(Order::Kept, &[&[0.into(), hyper.into()], call.arguments()].concat()),
                    None => call.fail("it takes positive periods whose least common multiple is an int"),
                }
            },
            "tick" => |call| {
                let (next, _) = next_timeout(call)?;
                call.update(call.arguments()[0], |cells| cells[0] = ((next % cells[1].integer()) as i32).into())
            },
            "now" => |call| call.cell(call.arguments()[0], 0),
            "isDue" => |call| {
                let (cells, group) = (call.cells(call.arguments()[0])?, call.arguments()[1].integer());
                match cells[2..].get(group as usize) {
                    Some(period) => Ok((cells[0].integer() % period.integer() == 0).into()),
                    None => call.fail(&format!("the clock has no group {group}")),
                }
            },
            // Lazy time: a timeout is held back until the groups whose frames it ends have finished their work.
            "mayTick" => |call| {
                let (next, cells) = next_timeout(call)?;
                for (group, _) in (0..).zip(&cells[2..]).filter(|(_, period)| next % period.integer() == 0) {
                    if !call.apply(1, &[Value::from(group)])?.is_true() {
                        return Ok(false.into());
                    }
                }
                Ok(true.into())
            },
            _ => return None,
        })
    }

    fn show(&self, _: &str, cells: &[String]) -> String {
        format!("time {} of {} (periods {})", cells[0], cells[1], cells[2..].join(", "))
    }
}

fn least_common_multiple(a: i32, b: i32) -> Option<i32> {
    let (mut divisor, mut rest) = (a, Some(b).filter(|&b| b > 0)?);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}

/// With the clock's cells.
fn next_timeout(call: &mut Call) -> Result<(i64, Vec<Value>), Fault> {
    let cells = call.cells(call.arguments()[0])?;
    let timeouts = cells[2..].iter().map(|period| (cells[0].integer() / period.integer() + 1) * period.integer());
    Ok((timeouts.min().expect("a clock has a period"), cells))
}
