//! Figures and targets, as text.

use crate::Race;
use crate::race::{Goal, Target};

/// What was measured of one contestant.
pub(crate) struct Figures {
    pub name: String,
    pub bytes: f64,
    pub seconds: f64,
    /// The seconds of a process's first turn.
    pub first: Option<f64>,
    pub heap: usize,
}

impl Figures {
    /// In MB/s.
    pub fn speed(&self) -> f64 {
        self.bytes / self.seconds / 1e6
    }

    fn heap_per_byte(&self) -> f64 {
        self.heap as f64 / self.bytes
    }
}

pub(crate) fn print(race: &Race, figures: &[Figures]) {
    let Some(leader) = figures.first() else { return };
    println!("\n{} ({} bytes)", race.title, leader.bytes);
    let row = |[name, speed, time, ratio, first, heap]: [&str; 6]| {
        println!("  {name:<28}{speed:>9}{time:>11}{ratio:>9}{first:>12}{heap:>11}");
    };
    row([
        "",
        "MB/s",
        "time",
        "slower",
        if leader.first.is_some() { "first MB/s" } else { "" },
        "heap/byte",
    ]);
    for f in figures {
        row([
            &f.name,
            &format!("{:.1}", f.speed()),
            &format!("{:.1?}", std::time::Duration::from_secs_f64(f.seconds)),
            &format!("{:.2}x", leader.speed() / f.speed()),
            &f.first.map_or(String::new(), |first| format!("{:.1}", f.bytes / first / 1e6)),
            &if f.heap == 0 { "-".to_owned() } else { format!("{:.2}", f.heap_per_byte()) },
        ]);
    }
    for note in &race.notes {
        println!("  note:  {note}");
    }
}

/// Whether the target holds, and the figure in words. `None` if a party to it did not run.
pub(crate) fn judge(Target { name, goal }: &Target, figures: &[Figures]) -> Option<(bool, String)> {
    let find = |name: &String| figures.iter().find(|figures| figures.name == *name);
    let ours = find(name)?;
    let (holds, claim) = match goal {
        Goal::Speed { times, peers } => {
            let peers = peers.iter().map(find).collect::<Option<Vec<_>>>()?;
            let peer = peers.into_iter().max_by(|a, b| a.speed().total_cmp(&b.speed()))?;
            let ratio = ours.speed() / peer.speed();
            (ratio >= *times, format!("{ratio:.2} times {} (at least {times:.2})", peer.name))
        }
        Goal::Heap { per_byte } => {
            let heap = ours.heap_per_byte();
            (heap <= *per_byte, format!("{heap:.2} bytes of heap a byte (at most {per_byte})"))
        }
        Goal::HeapBeside { times, peer } => {
            let ratio = ours.heap_per_byte() / find(peer)?.heap_per_byte();
            (
                ratio <= *times,
                format!("{ratio:.2} times the heap a byte of {peer} (at most {times})"),
            )
        }
    };
    Some((holds, format!("{name}: {claim}")))
}
