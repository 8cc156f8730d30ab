//! The command, with a game that is a shell script.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use tempfile::TempDir;

const RULES: &str = "# Mine.\nx = 1 # Whole.\n";
/// Reads the candidate's number into `x`.
const READ: &str = r#"x=$(sed -n 's/^x = \([0-9]*\).*/\1/p' "$1")"#;

struct Run {
    folder: TempDir,
    status: Option<i32>,
    printed: String,
}

impl Run {
    fn of(command: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        fs::write(&real, RULES).unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real", folder.path().join("my rules.toml")).unwrap();
        fs::write(folder.path().join("ranges"), "x = [0, 9, 1]").unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_defilade-tune"))
            .current_dir(&folder)
            .args(["my rules.toml", "ranges", "--generations=8", "--population=6", "--checks=2"])
            .arg("--")
            .args(command)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        Self { folder, status: output.status.code(), printed }
    }

    fn script(script: &str) -> Self {
        Self::of(&["sh", "-c", &format!("{READ}; {script}"), "game", "{rules}", "{seed}"])
    }

    fn rules(&self) -> String {
        fs::read_to_string(self.folder.path().join("real")).unwrap()
    }

    /// The texts of the files that the run has left beside the rules.
    fn leftovers(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).unwrap().map(|file| file.unwrap().path());
        let own = ["real", "my rules.toml", "ranges"];
        let others = files.filter(|file| !own.iter().any(|name| file.ends_with(name)));
        others.map(|file| fs::read_to_string(file).unwrap()).collect()
    }
}

#[test]
fn it_rewrites_the_file_in_place_and_leaves_nothing_behind() {
    let run = Run::script("echo Loading; echo $(($2 % 2 - (x - 6) * (x - 6))); echo");
    assert_eq!(run.status, Some(0), "{}", run.printed);
    assert_eq!((run.rules(), run.leftovers()), (RULES.replace('1', "6"), Vec::new()));
    assert!(run.printed.contains("generation 1,") && run.printed.contains("Wrote my rules.toml"));
    assert_eq!(run.folder.path().join("real").metadata().unwrap().permissions().mode(), 0o100640);
}

#[test]
fn with_no_gain_the_file_is_left_alone() {
    let run = Run::script("echo 0.5");
    assert_eq!((run.status, run.rules(), run.leftovers()), (Some(0), RULES.into(), Vec::new()));
    assert!(run.printed.contains("from 0.5000 to 0.5000"), "{}", run.printed);
}

#[test]
fn an_edit_made_during_the_search_is_kept_and_so_is_the_result() {
    let run = Run::script("echo 'x = 2' > real; echo $((-(x - 6) * (x - 6)))");
    assert_eq!((run.status, run.rules()), (Some(2), "x = 2\n".into()));
    assert_eq!(run.leftovers(), [RULES.replace('1', "6")]);
    assert!(run.printed.contains("was changed during") && run.printed.contains("my rules.tuning-"));
}

#[test]
fn a_command_that_cannot_score_is_reported_and_changes_nothing() {
    for (run, cause) in [
        (Run::script("echo 1; echo Out of luck >&2; exit 3"), "exit status: 3\nOut of luck"),
        (Run::script("echo We won"), "printed \"We won\" last, not a number"),
        (Run::script("echo nan"), "its score is NaN"),
        (Run::of(&["./no-such-game", "{rules}"]), "cannot run ./no-such-game"),
        (Run::of(&["echo", "1"]), "needs {rules}"),
    ] {
        assert_eq!((run.status, run.rules(), run.leftovers()), (Some(2), RULES.into(), Vec::new()));
        assert!(run.printed.contains(cause), "{}", run.printed);
    }
}
