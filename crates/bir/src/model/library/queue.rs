//! Bounded queues. The first cell is the capacity, and the elements follow, the oldest first.

use crate::model::{Call, Extension, Fault, Operation, Order, Value};

pub struct Queue;

impl Extension for Queue {
    fn name(&self) -> &str {
        "Queue"
    }

    fn members(&self) -> &str {
        "typedef type<'a>;
         expdef Queue.type<'a> create<'a>(int capacity);
         actiondef enqueue<'a>(Queue.type<'a>, 'a);
         actiondef dequeue<'a>(Queue.type<'a>);
         expdef 'a getFront<'a>(Queue.type<'a>);
         expdef int size<'a>(Queue.type<'a>);
         expdef boolean isFull<'a>(Queue.type<'a>);
         expdef boolean isEmpty<'a>(Queue.type<'a>);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "create" => |call| match call.first() {
                [capacity] if capacity.integer() < 0 => call.fail("the capacity is negative"),
                capacity => call.create(Order::Kept, &capacity),
            },
            "enqueue" => |call| {
                let [queue, element] = call.first();
                if is_full(call)? {
                    call.fail("the queue is full")
                } else {
                    call.update(queue, |cells| cells.push(element))
                }
            },
            "dequeue" => |call| front(call).and_then(|_| call.update(call.arguments()[0], |cells| _ = cells.remove(1))),
            "getFront" => front,
            "size" => |call| Ok((size(call)? as i32).into()),
            "isFull" => |call| is_full(call).map(Value::from),
            "isEmpty" => |call| Ok((size(call)? == 0).into()),
            _ => return None,
        })
    }

    fn show(&self, _: &str, cells: &[String]) -> String {
        format!("[{}] of at most {}", cells[1..].join(", "), cells[0])
    }
}

fn size(call: &mut Call) -> Result<usize, Fault> {
    Ok(call.count(call.arguments()[0])? - 1)
}

fn is_full(call: &mut Call) -> Result<bool, Fault> {
    Ok(size(call)? as i64 >= call.cell(call.arguments()[0], 0)?.integer())
}

fn front(call: &mut Call) -> Result<Value, Fault> {
    if size(call)? == 0 { call.fail("the queue is empty") } else { call.cell(call.arguments()[0], 1) }
}
