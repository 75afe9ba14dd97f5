//! A warp's shuffles, votes and syncs.

use super::Machine;
use super::warp::{JUNK, Path, State, Warp};
use crate::checks::{Cause, Event, Origin, Position, Taint, Touch};
use crate::lanes::{self, Row};
use crate::program::{Collective, CollectiveKind, Op, Reduction, Shuffle, Vote};

/// The taints on each lane's first two operands.
type Taints = [[Option<Taint>; 32]; 2];

impl Machine<'_, '_> {
    fn meeting_at(&self, path: &Path) -> Option<(u32, Collective)> {
        let State::Meeting(members) = path.state else { return None };
        match self.program.code[path.pc as usize].op {
            Op::Collective(collective) => Some((members, collective)),
            _ => None,
        }
    }

    /// Completes each meeting whose members have all arrived, at whichever instruction of its kind.
    pub(super) fn hold_meetings(&mut self, warp: &mut Warp) {
        for index in 0..warp.paths.len() {
            let Some((members, Collective { kind, .. })) = self.meeting_at(&warp.paths[index])
            else {
                continue;
            };
            let attends = |path: &Path| {
                self.meeting_at(path).filter(|(mask, other)| *mask == members && other.kind == kind)
            };
            let present = warp
                .paths
                .iter()
                .filter(|path| attends(path).is_some())
                .fold(0, |all, path| all | path.lanes);
            if present != members & warp.alive {
                continue;
            }
            let mut operands = [[0; 32]; 3];
            let mut taints: Option<Box<Taints>> = None;
            for path in &warp.paths {
                let Some((_, collective)) = attends(path) else { continue };
                for (row, input) in operands.iter_mut().zip(collective.from) {
                    lanes::blend(
                        row,
                        warp.read(&self.job.instance.constants, path.frame, input),
                        path.lanes,
                    );
                }
                for (index, input) in collective.from.into_iter().enumerate().take(2) {
                    for lane in lanes::each(path.lanes & warp.marked(path.frame, input)) {
                        taints.get_or_insert_default()[index][lane] =
                            self.taint(warp, path, input, lane);
                    }
                }
            }
            let mut results = [[0; 32]; 2];
            for lane in lanes::each(present) {
                (results[0][lane], results[1][lane]) = outcome(kind, &operands, present, lane);
            }
            for index in 0..warp.paths.len() {
                let path = &mut warp.paths[index];
                let Some((_, collective)) = attends(path) else { continue };
                let (frame, lanes, site) = (path.frame, path.lanes, path.site(self.program));
                (path.state, path.pc) = (State::Ready, path.pc + 1);
                for (to, row) in collective.to.into_iter().zip(&results) {
                    warp.write(frame, to, row, lanes);
                }
                if taints.is_none() && present == lanes::ALL {
                    continue;
                }
                for lane in lanes::each(lanes) {
                    let here = Touch::at(site, self.first_thread_of(warp) + lane as u32);
                    let taint = match absent_source(kind, &operands, present, lane) {
                        Some(source) => Some(self.absent_lane(warp, here, source)),
                        None => taints.as_ref().and_then(|taints| {
                            passed_taint(kind, &operands, taints, present, lane)
                        }),
                    };
                    if let Some(taint) = taint {
                        warp.marks.set(frame.row(collective.to[0]), lane, taint);
                    }
                }
            }
            // Shuffles and votes promise nothing about memory.
            if kind == CollectiveKind::Sync {
                self.checks.event(Event::WarpSync {
                    warp: warp.index,
                    lanes: present,
                    is_whole: present == warp.alive,
                });
            }
        }
    }

    fn absent_lane(&self, warp: &Warp, here: Touch, source: usize) -> Taint {
        let thread = self.first_thread_of(warp) + source as u32;
        let departure = warp.departures.iter().find(|(lanes, _)| lanes >> source & 1 != 0);
        Taint::whole(Origin {
            departure: departure.map(|&(_, site)| Position { site, thread, threads: 1 }),
            ..Origin::new(Cause::AbsentLane, Touch { offset: source as i64, ..here })
        })
    }
}

/// The lane that this one shuffles from, if that takes no part.
fn absent_source(
    kind: CollectiveKind,
    [_, b, c]: &[Row; 3],
    present: u32,
    lane: usize,
) -> Option<usize> {
    let CollectiveKind::Shuffle(shuffle) = kind else { return None };
    let source = shuffle_source(shuffle, lane as i32, b[lane] as i32 & 31, c[lane] as i32)?;
    (present >> source & 1 == 0).then_some(source)
}

/// The taint on one lane's result.
fn passed_taint(
    kind: CollectiveKind,
    operands: &[Row; 3],
    [values, sources]: &Taints,
    present: u32,
    lane: usize,
) -> Option<Taint> {
    let [a, b, c] = operands;
    let undefined_in = |bits: u64| {
        lanes::filter(present, |other| values[other].is_some_and(|taint| taint.bits & bits != 0))
    };
    let (doubted, bits) = match kind {
        CollectiveKind::Sync => return None,
        CollectiveKind::Shuffle(shuffle) => {
            if let Some(taint) = sources[lane].filter(|taint| taint.bits & 31 != 0) {
                return Some(Taint::whole(taint.origin));
            }
            return values[shuffle_source(
                shuffle,
                lane as i32,
                b[lane] as i32 & 31,
                c[lane] as i32,
            )
            .unwrap_or(lane)];
        }
        CollectiveKind::Vote(vote) => {
            let (doubted, ayes) = (undefined_in(1), lanes::truths(a, present));
            (doubted, tally(vote, ayes | doubted, present) ^ tally(vote, ayes & !doubted, present))
        }
        CollectiveKind::Reduce(_, ty) => (undefined_in(ty.mask()), u64::MAX),
        CollectiveKind::MatchAny(ty) | CollectiveKind::MatchAll(ty) => {
            let doubted = undefined_in(ty.mask());
            (doubted, if doubted >> lane & 1 != 0 { u64::MAX } else { doubted.into() })
        }
    };
    let origin = values[lanes::first(doubted)].filter(|_| bits != 0)?.origin;
    Some(Taint { bits, ..Taint::whole(origin) })
}

pub fn tally(vote: Vote, ayes: u32, voters: u32) -> u64 {
    match vote {
        Vote::All => (ayes == voters).into(),
        Vote::Any => (ayes != 0).into(),
        Vote::Uniform => (ayes == 0 || ayes == voters).into(),
        Vote::Count | Vote::Ballot => ayes.into(),
    }
}

fn combine(how: Reduction, a: i128, b: i128) -> i128 {
    match how {
        Reduction::Add => a + b,
        Reduction::Min => a.min(b),
        Reduction::Max => a.max(b),
        Reduction::And => a & b,
        Reduction::Or => a | b,
        Reduction::Xor => a ^ b,
    }
}

/// One lane's value and predicate.
fn outcome(kind: CollectiveKind, [a, b, c]: &[Row; 3], present: u32, lane: usize) -> (u64, u64) {
    let matching = |mask: u64| lanes::filter(present, |other| (a[other] ^ a[lane]) & mask == 0);
    match kind {
        CollectiveKind::Sync => (0, 0),
        CollectiveKind::Vote(vote) => {
            let ayes = lanes::filter(present, |other| a[other] & 1 != 0);
            (tally(vote, ayes, present), 0)
        }
        CollectiveKind::Reduce(how, ty) => {
            let values = lanes::each(present).map(|other| ty.value(a[other]));
            (values.reduce(|all, value| combine(how, all, value)).unwrap_or_default() as u64, 0)
        }
        CollectiveKind::MatchAny(ty) => (matching(ty.mask()).into(), 0),
        CollectiveKind::MatchAll(ty) if matching(ty.mask()) == present => (present.into(), 1),
        CollectiveKind::MatchAll(_) => (0, 0),
        CollectiveKind::Shuffle(shuffle) => {
            match shuffle_source(shuffle, lane as i32, b[lane] as i32 & 31, c[lane] as i32) {
                Some(source) if present >> source & 1 == 0 => (JUNK, 1),
                Some(source) => (a[source], 1),
                None => (a[lane], 0),
            }
        }
    }
}

/// `bounds` holds the last lane of a segment in its low byte, and the segment mask in the next.
fn shuffle_source(shuffle: Shuffle, lane: i32, by: i32, bounds: i32) -> Option<usize> {
    let segment = bounds >> 8 & 31;
    let start = lane & segment;
    let bound = start | bounds & 31 & !segment;
    let source = match shuffle {
        Shuffle::Up => return (lane - by >= bound).then(|| (lane - by) as usize),
        Shuffle::Down => lane + by,
        Shuffle::Butterfly => lane ^ by,
        Shuffle::Index => start | by & !segment,
    };
    (source <= bound).then_some(source as usize)
}
