//! `replay --debug`, with the JDK's own debugger and JDI.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::Duration;

use crate::support;
use crate::support::{ROOT, Running, jdk};

/// The replay of a program's counterexample, and the address at which it waits.
fn replay(source: &str, flags: &[&str]) -> (Running, String) {
    let classes = support::compile(&[(&Path::new(ROOT).join(source), 17)]).remove(0);
    let saved = tempfile::NamedTempFile::new().unwrap();
    let mut check = support::bogorvm();
    check.arg("check").arg(classes).args(flags).arg("--save").arg(saved.path());
    assert_eq!(support::run(&mut check, Duration::from_secs(60)).unwrap().code, Some(1));
    let mut replay = Running::start(support::bogorvm().arg("replay").arg(saved.path()).args(["--debug", "0"]));
    replay.until("Listening for transport dt_socket at address: ");
    let address = format!("127.0.0.1:{}", replay.until("\n").trim());
    (replay, address)
}

fn jdb(address: &str) -> Running {
    let mut jdb = Running::start(jdk().tool("jdb").args(["-J-Duser.language=en", "-attach", address]));
    jdb.until("main[1]");
    jdb
}

#[test]
fn jdb_follows_the_schedule_to_the_deadlock() {
    let (mut replay, address) = replay("java-samples/Deadlock.java", &[]);
    let mut jdb = jdb(&address);
    jdb.say("stop at Deadlock:13").until("Set breakpoint");
    jdb.say("cont").until("Deadlock.main(), line=13");
    let locals = jdb.say("locals").until("p2 = instance of Process2");
    assert!(
        locals.contains("args = instance of java.lang.String[0]") && locals.contains("p1 = instance of Process1"),
        "{locals}"
    );
    jdb.say("next").until("Deadlock.main(), line=14");
    jdb.say("stop in Process1.run").until("Set breakpoint");
    jdb.say("cont").until("Process1.run(), line=27");
    jdb.say("step").until("Process1.run(), line=28");
    jdb.say("print Deadlock.state").until("Deadlock.state = ");
    jdb.say("cont").until(".run(), line=");
    replay.until("stopped at the violation, for good: deadlock");
    let threads = jdb.say("threads").until("Group main:") + &jdb.until("Thread-1") + &jdb.until("\n");
    assert_eq!(threads.matches("waiting in a monitor").count(), 2, "{threads}");
    let stacks = jdb.say("where all").until("Process2.run (Deadlock.java:40)");
    assert!(stacks.contains("Process1.run (Deadlock.java:29)"), "{stacks}");
    jdb.say("exit");
    replay.until("2 threads wait for each other");
    assert_eq!(replay.status(), Some(1));
}

#[test]
fn jdb_stops_at_a_race_and_in_a_livelock() {
    for (source, flags) in [
        ("tests/cases/monitors/LazySettingsBug.java", "--races=error"),
        ("tests/cases/livelocks/ReadyFlagBug.java", "--livelocks"),
    ] {
        let (mut replay, address) = replay(source, &[flags]);
        jdb(&address).say("cont").until("Exception occurred: bogorvm.Violation (uncaught)");
        replay.until("stopped at the violation");
        assert_eq!(replay.status(), Some(1));
    }
}

#[test]
fn jdi_sees_everything_and_disturbs_nothing() {
    let (mut replay, address) = replay("tests/debugger/Orders.java", &[]);
    let mut inspector = jdk().tool("java");
    inspector.arg("-ea").arg(Path::new(ROOT).join("tests/debugger/Inspector.java")).arg(address);
    let done = support::run(&mut inspector, Duration::from_secs(120)).unwrap();
    assert!(done.code == Some(0) && done.stdout.contains("all seen"), "{}{}", done.stdout, done.stderr);
    assert_eq!(replay.status(), Some(1));
}

#[test]
fn bad_packets_get_their_error_codes() {
    let (mut replay, address) = replay("java-samples/Deadlock.java", &[]);
    TcpStream::connect(&address).unwrap().write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    let mut stream = TcpStream::connect(&address).unwrap();
    stream.write_all(b"JDWP-Handshake").unwrap();
    stream.read_exact(&mut [0; 14]).unwrap();
    let mut ask = |set: u8, number: u8, data: &[u8]| {
        stream
            .write_all(&[&(11 + data.len() as u32).to_be_bytes()[..], &[0, 0, 0, 1, 0, set, number], data].concat())
            .unwrap();
        loop {
            let mut header = [0; 11];
            stream.read_exact(&mut header).unwrap();
            stream.read_exact(&mut vec![0; u32::from_be_bytes(header[..4].try_into().unwrap()) as usize - 11]).unwrap();
            if header[8] == 0x80 {
                return u16::from_be_bytes([header[9], header[10]]);
            }
        }
    };
    assert_eq!([ask(1, 1, &[]), ask(1, 200, &[]), ask(77, 1, &[]), ask(9, 3, &[])], [0, 99, 99, 99]);
    assert_eq!(
        [ask(2, 1, &[9; 8]), ask(9, 1, &[9; 8]), ask(2, 1, &[9; 3]), ask(15, 1, &[200, 0, 0, 0, 0, 0])],
        [21, 20, 103, 102]
    );
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let (set, number) = (random.u8(2..18), random.u8(1..18));
        let mut part = || {
            [
                &random.u64(..4).to_be_bytes()[..],
                &(random.u64(1..40) << 32 | random.u64(..4)).to_be_bytes(),
                &random.u32(..3).to_be_bytes(),
            ][random.usize(..3)]
            .to_vec()
        };
        ask(set, number, &[part(), part(), part(), part(), part()].concat());
    }
    assert_eq!(ask(1, 6, &[]), 0);
    assert_eq!(replay.status(), Some(1));
}
