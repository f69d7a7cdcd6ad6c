//! Relays between a program and its interactor, and works out who is waiting for whom.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::time::{Duration, Instant};

use rustix::fs::OFlags;

use super::failure::{Doing, Failure};
use super::pool::Pool;
use super::protocol::{Activity, Request, wait_for, writable};
use super::run::{PATIENCE, Ready, Run};
use super::staging::Stdin;
use super::{Breach, Dialogue, Exit, RunRequest, SandboxError, Speaker};

const KEPT_ENDING: usize = 4 << 10;
/// How long a wait must last to be believed, where it might yet end by itself.
const LASTING: Duration = Duration::from_millis(400);
/// How often the interactor is looked at once the program has ended.
const EAGERLY: Duration = Duration::from_millis(1);

pub fn converse(
    pool: &Pool,
    program: &RunRequest<'_>,
    interactor: &RunRequest<'_>,
    interactor_accepts: &dyn Fn(Exit) -> bool,
) -> Result<Dialogue, SandboxError> {
    let mut relay = Relay {
        interactor: Side::start(pool, interactor)?,
        program: Side::start(pool, program)?,
        ending: Ending::default(),
        buffer: vec![0; 64 << 10],
        last_look: Instant::now(),
        last_word: Instant::now(),
        ran_dry: false,
    };
    while !(relay.program.is_done() && relay.interactor.is_done()) {
        relay.step()?;
        if relay.interactor.run.exit().is_some_and(|exit| !interactor_accepts(exit)) {
            relay.program.stop(None)?;
        } else if relay.interactor.run.output_ended() && relay.program.backlog.is_empty() {
            relay.program.input = None;
        }
    }
    Ok(Dialogue {
        program: relay.program.run.finish()?,
        interactor: relay.interactor.run.finish()?,
        interactor_ran_dry: relay.ran_dry,
        ending: relay.ending.pieces.into(),
    })
}

struct Relay<'a> {
    program: Side<'a>,
    interactor: Side<'a>,
    ending: Ending,
    buffer: Vec<u8>,
    last_look: Instant,
    last_word: Instant,
    ran_dry: bool,
}

impl Relay<'_> {
    fn step(&mut self) -> Result<(), SandboxError> {
        let awaiting_dry = self.program.is_done() && self.interactor.input.is_some();
        let interval = if awaiting_dry { EAGERLY } else { PATIENCE };
        let [program, interactor] = self.wait(interval)?;
        self.program.attend(program)?;
        self.interactor.attend(interactor)?;
        self.pass_on(Speaker::Program, program)?;
        self.pass_on(Speaker::Interactor, interactor)?;
        if self.program.is_done() && self.interactor.wants_more() {
            self.ran_dry = true;
            self.interactor.input = None;
        }
        if self.last_look.elapsed() >= interval {
            self.look()?;
        }
        Ok(())
    }

    fn wait(&self, timeout: Duration) -> Result<[Ready; 2], Failure> {
        let [a, b, c] = self.program.run.sources();
        let [d, e, f] = self.interactor.run.sources();
        let [g, h] = [&self.program, &self.interactor].map(|side| {
            side.input.as_ref().filter(|_| !side.backlog.is_empty()).and_then(writable)
        });
        let [a, b, c, d, e, f, ..] =
            wait_for([a, b, c, d, e, f, g, h], timeout).doing("wait for the dialogue")?;
        Ok([[a, b, c], [d, e, f]])
    }

    fn pass_on(&mut self, speaker: Speaker, [spoke, ..]: Ready) -> Result<(), Failure> {
        let (from, to) = match speaker {
            Speaker::Program => (&mut self.program, &mut self.interactor),
            Speaker::Interactor => (&mut self.interactor, &mut self.program),
        };
        if spoke || from.run.exit().is_some() {
            let count = from.run.read_stdout(&mut self.buffer)?;
            if count > 0 {
                self.ending.push(speaker, &self.buffer[..count]);
                self.last_word = Instant::now();
                to.queue(&self.buffer[..count]);
            }
        }
        to.feed()
    }

    /// Excuses each side for the time since the last look, if it was waiting for the other.
    fn look(&mut self) -> Result<(), Failure> {
        let talking = self.last_word > self.last_look;
        let elapsed = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        let (program, interactor) = (self.program.activity, self.interactor.activity);
        let interactor_busy = interactor == Activity::Working && !self.interactor.is_done();
        let program_excused = match program {
            Activity::Working => false,
            Activity::Reading => interactor_busy || talking,
            Activity::Polling => interactor_busy,
        };
        let interactor_excused = interactor != Activity::Working && !self.program.is_done();
        let stuck = |side: &Side<'_>| side.activity == Activity::Reading && side.starved_long();
        if stuck(&self.program) && stuck(&self.interactor) {
            self.program.stop(Some(Breach::Wall))?;
        }
        self.program.peek(if program_excused { elapsed } else { Duration::ZERO })?;
        self.interactor.peek(if interactor_excused { elapsed } else { Duration::ZERO })
    }
}

struct Side<'a> {
    run: Run<'a>,
    input: Option<PipeWriter>,
    /// Held so that a write never breaks the pipe, and to see how much is unread.
    unread: PipeReader,
    /// What the pipe has no room for. The other side's output limit bounds it.
    backlog: VecDeque<u8>,
    activity: Activity,
    peek: Peek,
    /// Since when it has been seen waiting, with nothing left to read.
    starved_since: Option<Instant>,
    excused: Duration,
    stopped: bool,
}

#[derive(PartialEq)]
enum Peek {
    Answered,
    Asked,
    /// Asked when it had read everything, and nothing has been sent to it since.
    AskedDrained,
}

impl<'a> Side<'a> {
    fn start(pool: &'a Pool, request: &'a RunRequest<'a>) -> Result<Self, SandboxError> {
        let (unread, input) = io::pipe().doing("make a pipe")?;
        rustix::fs::fcntl_setfl(&input, OFlags::NONBLOCK).doing("make a pipe")?;
        let theirs = unread.try_clone().doing("make a pipe")?;
        Ok(Self {
            run: Run::start(pool, request, Stdin::Open(theirs.into()), None)?,
            input: Some(input),
            unread,
            backlog: VecDeque::new(),
            activity: Activity::Working,
            peek: Peek::Answered,
            starved_since: None,
            excused: Duration::ZERO,
            stopped: false,
        })
    }

    fn is_done(&self) -> bool {
        self.run.exit().is_some() && self.run.output_ended()
    }

    fn attend(&mut self, ready: Ready) -> Result<(), SandboxError> {
        if let Some(activity) = self.run.attend(ready)? {
            let starved = self.peek == Peek::AskedDrained && activity != Activity::Working;
            self.starved_since = starved.then(|| self.starved_since.unwrap_or_else(Instant::now));
            (self.activity, self.peek) = (activity, Peek::Answered);
        }
        if self.run.exit().is_some() {
            (self.input, self.starved_since) = (None, None);
            self.backlog.clear();
        }
        Ok(())
    }

    fn queue(&mut self, bytes: &[u8]) {
        if self.input.is_some() {
            self.backlog.extend(bytes);
        }
        self.starved_since = None;
        if self.peek == Peek::AskedDrained {
            self.peek = Peek::Asked;
        }
    }

    fn feed(&mut self) -> Result<(), Failure> {
        let Some(input) = self.input.as_mut().filter(|_| !self.backlog.is_empty()) else {
            return Ok(());
        };
        match input.write(self.backlog.as_slices().0) {
            Ok(count) => drop(self.backlog.drain(..count)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(Failure::of("relay the dialogue", error)),
        }
        Ok(())
    }

    fn peek(&mut self, excused: Duration) -> Result<(), Failure> {
        self.excused += excused;
        if self.peek != Peek::Answered {
            return Ok(());
        }
        let unread = rustix::io::ioctl_fionread(&self.unread).doing("relay the dialogue")?;
        let drained = unread == 0 && self.backlog.is_empty();
        self.peek = if drained { Peek::AskedDrained } else { Peek::Asked };
        self.run.tell(&Request::Peek { excused: std::mem::take(&mut self.excused) })
    }

    fn starved_long(&self) -> bool {
        self.starved_since.is_some_and(|since| since.elapsed() >= LASTING)
    }

    fn wants_more(&self) -> bool {
        self.starved_since.is_some() && self.activity == Activity::Reading || self.starved_long()
    }

    fn stop(&mut self, breach: Option<Breach>) -> Result<(), Failure> {
        if std::mem::replace(&mut self.stopped, true) {
            return Ok(());
        }
        self.run.tell(&Request::Stop(breach))
    }
}

/// The last [`KEPT_ENDING`] bytes of a dialogue.
#[derive(Default)]
struct Ending {
    pieces: VecDeque<(Speaker, Vec<u8>)>,
    size: usize,
}

impl Ending {
    fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        let bytes = &bytes[bytes.len().saturating_sub(KEPT_ENDING)..];
        match self.pieces.back_mut() {
            Some((last, piece)) if *last == speaker => piece.extend_from_slice(bytes),
            _ => self.pieces.push_back((speaker, bytes.to_vec())),
        }
        self.size += bytes.len();
        while self.size > KEPT_ENDING
            && let Some((_, oldest)) = self.pieces.front_mut()
        {
            self.size -= oldest.drain(..oldest.len().min(self.size - KEPT_ENDING)).len();
            if oldest.is_empty() {
                self.pieces.pop_front();
            }
        }
    }
}
