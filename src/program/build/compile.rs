//! Runs a compiler in the sandbox, and rules on how it ended.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::files::is_executable;
use crate::language::Toolchain;
use crate::limits::Limits;
use crate::program::run::{OUTPUT_FOLDER, SOURCE_FOLDER, never, sandbox_failure};
use crate::program::sources::Sources;
use crate::program::{Runner, hints};
use crate::sandbox::{
    Breach, Exit, Isolation, KeptFolder, Processes, RunOutcome, RunRequest, Source, StagedFile,
};
use crate::text::printable_lines;
use crate::units::{ByteSize, show_duration};

const COMPILER_OUTPUT: ByteSize = ByteSize::from_mib(4);
const COMPILER_SCRATCH: ByteSize = ByteSize::from_mib(512);
/// How much of what a compiler says is kept.
const KEPT_MESSAGES: u64 = 8 << 10;
const NO_SPACE: &str = "No space left on device";

/// A compiler's refusal.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub messages: String,
    /// Whether the same sources would surely be refused again.
    pub is_lasting: bool,
}

impl Runner {
    /// Gives what the compiler said, whether it built the program or refused to.
    pub(super) fn compile(
        &self,
        sources: &Sources,
        toolchain: &Toolchain,
        output: &Path,
    ) -> Result<Result<String, Refusal>, Error> {
        let language = &sources.layout.language;
        let limits = Limits {
            time: language.compile_time,
            wall: language.compile_time,
            memory: language.compile_memory,
            output: COMPILER_OUTPUT,
        };
        let (command, environment) =
            sources.layout.command(&toolchain.compile, Path::new(""), "", limits.memory);
        let environment = [&toolchain.environment[..], &environment].concat();
        let names: Vec<_> =
            sources.files.keys().map(|name| Path::new(SOURCE_FOLDER).join(name)).collect();
        let files: Vec<_> = (names.iter().zip(sources.files.values()))
            .map(|(name, bytes)| StagedFile {
                name,
                content: Source::Bytes(bytes),
                executable: is_executable(bytes),
            })
            .collect();
        let request = RunRequest {
            command: &command,
            environment: &environment,
            toolchain: &toolchain.paths,
            program_folder: None,
            files: &files,
            keep: Some(KeptFolder { name: Path::new(OUTPUT_FOLDER), into: output }),
            stdin: Source::Bytes(b""),
            limits,
            scratch: COMPILER_SCRATCH,
            processes: Processes::Allowed,
            merge_stderr: true,
            cancelled: &self.or_interrupted(&never),
        };
        let (outcome, messages) =
            self.sandbox.run(&request, read_messages).map_err(sandbox_failure)?;
        let messages =
            messages.map_err(|error| Error::Judge(format!("cannot read the compiler: {error}")))?;
        // Only with namespaces is the scratch folder a file system of its own, which may fill up.
        if messages.contains(NO_SPACE) && self.sandbox.isolation() != Isolation::Namespaces {
            require_room(&std::env::temp_dir())?;
        }
        Ok(ruling(&outcome, &limits, messages))
    }
}

fn require_room(folder: &Path) -> Result<(), Error> {
    let free = rustix::fs::statvfs(folder).map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    if free.is_ok_and(|free| free < COMPILER_SCRATCH.bytes()) {
        return Err(Error::unwritable(folder, io::Error::from_raw_os_error(libc::ENOSPC)));
    }
    Ok(())
}

fn read_messages(compiler: &mut dyn Read) -> io::Result<String> {
    let mut head = Vec::new();
    compiler.take(KEPT_MESSAGES).read_to_end(&mut head)?;
    let rest = io::copy(compiler, &mut io::sink())?;
    let text = printable_lines(head.trim_ascii_end());
    Ok(if rest == 0 { text } else { format!("{text}\n… and more") })
}

fn ruling(outcome: &RunOutcome, limits: &Limits, messages: String) -> Result<String, Refusal> {
    let cap = |what: String| format!("the compiler went past its cap of {what}");
    let (cause, is_lasting) = match (outcome.breach, outcome.exit) {
        (None, Exit::Code(0)) => return Ok(messages),
        (Some(Breach::Time | Breach::Wall), _) => (cap(show_duration(limits.time)), false),
        (Some(Breach::Memory), _) => (cap(format!("{} of memory", limits.memory)), true),
        (Some(Breach::Output), _) => {
            (cap(format!("{} of output, or {COMPILER_SCRATCH} of files", limits.output)), true)
        }
        _ if messages.contains(NO_SPACE) || messages.contains("File too large") => {
            (cap(format!("{COMPILER_SCRATCH} of files")), false)
        }
        (None, Exit::Signal(signal)) => {
            (format!("the compiler was ended by signal {signal}"), false)
        }
        (None, Exit::Code(code)) if messages.is_empty() => {
            (format!("the compiler exited with code {code}"), false)
        }
        (None, Exit::Code(_)) => (String::new(), !hints::lacks_a_file(&messages)),
    };
    Err(Refusal {
        messages: format!("{cause}\n{messages}").trim_matches('\n').to_owned(),
        is_lasting,
    })
}
