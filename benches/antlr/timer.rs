//! Times parsers in Rust. It takes commands as `Timer.java` does: `load GRAMMAR ROOT INPUT…`, then `ichor PASSES`.

use std::io::BufRead;

/// The processor time of this thread, in nanoseconds.
fn now() -> u128 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a whole `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as u128 * 1_000_000_000 + time.tv_nsec as u128
}

/// Answers commands. `find` gives the parser of a grammar and its root, which builds a tree and tells whether it could.
fn serve(find: impl Fn(&str, &str) -> Box<dyn Fn(&str) -> bool>) {
    let (mut parse, mut texts) = (None, Vec::new());
    for line in std::io::stdin().lock().lines() {
        let line = line.expect("a command");
        let words: Vec<_> = line.split('\t').collect();
        let start = now();
        if words[0] == "load" {
            parse = Some(find(words[1], words[2]));
            texts = words[3..].iter().map(|path| std::fs::read_to_string(path).expect(path)).collect();
        } else {
            let parse = parse.as_ref().expect("a parser is loaded first");
            for _ in 0..words[1].parse().expect("a number of passes") {
                assert!(texts.iter().all(|text| parse(std::hint::black_box(text))));
            }
        }
        println!("{}", now() - start);
    }
}
