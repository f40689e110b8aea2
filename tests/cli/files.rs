//! Every command that writes a file, stopped in the middle of the write.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::support::*;

/// What a write past the size limit does to a process.
#[derive(Clone, Copy, PartialEq)]
enum Mishap {
    /// It is killed in that very call.
    Crash,
    /// The call fails.
    FullDisk,
}

/// Runs `instep` where no file can grow past `bytes`.
fn run_into(mishap: Mishap, bytes: u64, arguments: &[&str]) -> Output {
    let trap = if mishap == Mishap::FullDisk { "trap '' XFSZ;" } else { "" };
    let script = format!("{trap} exec prlimit --core=0 --fsize={bytes} \"$0\" \"$@\"");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_instep")]).args(arguments);
    let output = shell.stdin(Stdio::null()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    match mishap {
        Mishap::Crash => assert!(output.status.signal().is_some(), "{arguments:?}: {said}"),
        Mishap::FullDisk => assert!(said.contains("cannot write"), "{arguments:?}: {said}"),
    }
    output
}

fn files_in(directory: &tempfile::TempDir) -> usize {
    std::fs::read_dir(directory).unwrap().count()
}

const SMALL_GAME: &str = "version = 1\nstart.units = { post = 1 }\nunits.post = { speed = 0 }";
const OLD_MAP: &str =
    "version = 1\nterrain = '....'\nthings = [{ kind = 'a', owner = 2, at = [0, 0] }]";

#[test]
fn neither_a_crash_nor_a_full_disk_harms_the_file_that_a_command_would_replace() {
    let directory = tempfile::tempdir().unwrap();
    let [rules, map, replay, file] =
        ["game.toml", "map.toml", "match.replay", "earlier"].map(|name| path_in(&directory, name));
    for (path, text) in [(&rules, SMALL_GAME), (&map, OLD_MAP), (&file, OLD_MAP)] {
        std::fs::write(path, text).unwrap();
    }
    let run = ["run", "--game", &rules, "--ticks", "5", "--record"];
    succeeds(&[&run[..], &[&replay]].concat());
    let balance = ["balance", "--game", &rules, "--matches", "1", "--minutes", "1"];
    let host = ["host", "--listen", "127.0.0.1:0", "--players", "1", "--autoplay"];
    let host = [&host[..], &run[1..5]].concat();
    let commands = [
        vec!["map", "upgrade"],
        vec!["map", "upgrade", &map, "-o"],
        vec!["map", "generate", "--game", &rules, "-o"],
        vec!["map", "preview", &map, "-o"],
        vec!["replay", "report", &replay, "-o"],
        run.to_vec(),
        [&balance[..], &["--csv"]].concat(),
        [&balance[..], &["--seats-csv"]].concat(),
        [&host[..], &["--ticket"]].concat(),
        [&host[..], &["--record"]].concat(),
    ];
    for command in commands {
        let arguments = [&command[..], &[&file]].concat();
        let files = files_in(&directory);
        run_into(Mishap::FullDisk, 20, &arguments);
        assert_eq!(files_in(&directory), files, "{command:?} left a file behind");
        run_into(Mishap::Crash, 20, &arguments);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), OLD_MAP, "{command:?}");
    }
}

#[test]
fn no_command_writes_over_the_rules_or_the_map_that_it_reads() {
    let directory = tempfile::tempdir().unwrap();
    let [rules, map] = ["game.toml", "map.toml"].map(|name| path_in(&directory, name));
    std::fs::write(&rules, SMALL_GAME).unwrap();
    std::fs::write(&map, OLD_MAP).unwrap();
    let commands: [&[&str]; 3] = [
        &["map", "generate", "-o", &rules],
        &["balance", "--csv", &rules],
        &["balance", "--map", &map, "--seats-csv", &map],
    ];
    for command in commands {
        fails(&[command, &["--game", &rules]].concat(), 1, "would replace the rules or the map");
    }
}

#[test]
fn a_recording_that_is_cut_short_lies_beside_an_earlier_one_and_a_whole_one_replaces_it() {
    let directory = tempfile::tempdir().unwrap();
    let [rules, file, part] =
        ["game.toml", "match.replay", "match.replay.part"].map(|name| path_in(&directory, name));
    std::fs::write(&rules, SMALL_GAME).unwrap();
    let run = |ticks| ["run", "--game", &rules, "--record", &file, "--ticks", ticks];
    succeeds(&run("5"));
    let earlier = std::fs::read(&file).unwrap();
    for mishap in [Mishap::Crash, Mishap::FullDisk] {
        assert!(!run_into(mishap, earlier.len() as u64 + 100, &run("100000")).status.success());
        assert_eq!(std::fs::read(&file).unwrap(), earlier);
        let verified = succeeds(&["replay", "verify", &part]);
        assert!(verified.contains("truncated") && final_line(&verified).0 >= 20, "{verified}");
    }
    succeeds(&run("30"));
    assert_eq!(final_line(&succeeds(&["replay", "verify", &file])).0, 30);
    assert_eq!(files_in(&directory), 2);
}

#[test]
fn a_server_that_cannot_write_its_key_leaves_no_half_of_one() {
    let directory = tempfile::tempdir().unwrap();
    let key = path_in(&directory, "server.key");
    for mishap in [Mishap::FullDisk, Mishap::Crash] {
        run_into(mishap, 20, &["serve", "--listen", "127.0.0.1:0", "--key", &key]);
        assert!(!std::fs::exists(&key).unwrap());
    }
}
