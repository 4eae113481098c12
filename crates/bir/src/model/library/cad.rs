//! Components that publish events on named ports.
//!
//! A component's cells are its name and an unordered list of ports. A port's are its name, then its subscribers.

use crate::model::{Call, Extension, Fault, Operation, Order, Value};

pub struct Cad;

impl Extension for Cad {
    fn name(&self) -> &str {
        "CAD"
    }

    fn members(&self) -> &str {
        "typedef Component;
         typedef Event;
         expdef CAD.Component createComponent(string name);
         expdef string getName(CAD.Component);
         expdef CAD.Event createEvent<'a>('a payload);
         expdef 'a getPayload<'a>(CAD.Event);
         actiondef addSubscriberList(CAD.Component, string port);
         actiondef addSubscriber<'a>(CAD.Component, string port, 'a subscriber);
         expdef 'a[] getSubscribers<'a>(CAD.Component, string port);"
    }

    fn operation(&self, name: &str) -> Option<Operation> {
        Some(match name {
            "createComponent" => |call| {
                let ports = call.create_list(Order::Ignored, &[])?;
                call.create(Order::Kept, &[call.arguments()[0], ports])
            },
            "createEvent" => |call| call.create(Order::Kept, &call.first::<1>()),
            "getName" | "getPayload" => |call| call.cell(call.arguments()[0], 0),
            "addSubscriberList" => |call| {
                let [component, name] = call.first();
                if find_port(call)?.is_some() {
                    return call.fail("the component already has this port");
                }
                let (ports, port) = (call.cell(component, 1)?, call.create_list(Order::Kept, &[name])?);
                call.update(ports, |ports| ports.push(port))
            },
            "addSubscriber" => |call| {
                let (port, subscriber) = (port(call)?, call.arguments()[2]);
                call.update(port, |cells| cells.push(subscriber))
            },
            "getSubscribers" => |call| {
                let cells = port(call).and_then(|port| call.cells(port))?;
                call.create_array(&cells[1..])
            },
            _ => return None,
        })
    }

    fn show(&self, typedef: &str, cells: &[String]) -> String {
        format!("{typedef}({})", cells.join(", "))
    }
}

fn find_port(call: &mut Call) -> Result<Option<Value>, Fault> {
    let [component, name] = call.first();
    for port in call.cell(component, 1).and_then(|ports| call.cells(ports))? {
        if call.cell(port, 0)? == name {
            return Ok(Some(port));
        }
    }
    Ok(None)
}

fn port(call: &mut Call) -> Result<Value, Fault> {
    let name = call.state().text(call.arguments()[1]).unwrap_or("null");
    find_port(call)?.map_or_else(|| call.fail(&format!("the component has no port {name:?}")), Ok)
}
