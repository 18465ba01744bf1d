//! The real figure and balloon, in simulated time.

use super::*;
use crate::nisse::Nisse;

const LONG: &str = "The barn is warm, the cows are fed, and the porridge on the step has a good lump of butter in it.";

fn say(text: Option<&str>, animation: Option<&str>) -> Command {
    let (text, animation) = (text.map(str::to_owned), animation.map(str::to_owned));
    Command { id: 1, kind: Kind::Say, text, animation, opens: None, queued_at: 0.into() }
}

/// Wakes only when the director asks to, until it sleeps. Gives the time at which each command began.
fn perform(director: &mut Director, commands: &[Command], start: Instant) -> Vec<Duration> {
    let (mut news, mut begun, mut now) = (News::default(), Vec::new(), start);
    for _ in 0..10_000 {
        news.command = commands.get(begun.len()).cloned();
        match director.step(&mut news, now) {
            Step { begun: Some(_), .. } => begun.push(now - start),
            Step { due: Some(due), .. } => now = due,
            _ => return begun,
        }
    }
    panic!("it never came to rest");
}

fn director() -> (Director, Instant) {
    let start = Instant::now();
    (Director::new(Box::new(Nisse::new()), start), start)
}

#[test]
fn a_short_text_holds_up_the_next_briefly_and_a_long_one_until_it_is_read() {
    let (mut director, start) = director();
    let commands = [say(Some("Hello"), None), say(Some(LONG), None), say(None, Some("Wave")), say(Some("Bye"), None)];
    let begun = perform(&mut director, &commands, start);
    assert_eq!(begun[..3], [Duration::ZERO, TURN, TURN], "an animation alone needs no balloon");
    assert!(begun[3] > begun[1] + TURN * 2, "{begun:?}");
    assert!(!director.is_speaking());
}

#[test]
fn a_cleared_balloon_stays_until_it_is_clicked() {
    let (mut director, start) = director();
    let commands = [say(Some("Hello"), None), Command { kind: Kind::Clear, ..say(None, None) }];
    assert_eq!(perform(&mut director, &commands, start).len(), 2);
    assert!(matches!(director.speech, Some(Speech::Empty)));
    director.click_balloon(None, start + LINGER * 10);
    assert!(!director.is_speaking());
}

#[test]
fn a_stage_keeps_the_figure_moving_and_goes_when_it_ends() {
    let (mut director, mut now) = director();
    let mut news = News { stage: Some(Stage::Thinking), ..News::default() };
    for _ in 0..1000 {
        now = director.step(&mut news, now).due.unwrap();
        assert!(matches!(director.speech, Some(Speech::Stage(Stage::Thinking))));
    }
    perform(&mut director, &[], now);
    assert!(!director.is_speaking());
}

#[test]
fn a_text_that_was_hidden_is_not_counted_as_read() {
    let (mut director, start) = director();
    let mut news = News { command: Some(say(Some(LONG), None)), ..News::default() };
    director.step(&mut news, start);
    let later = start + Duration::from_secs(3600);
    director.resume(later);
    assert!(perform(&mut director, &[say(Some("Next"), None)], later)[0] > TURN);
}

#[test]
fn a_click_on_an_answer_opens_its_source_and_one_on_the_menu_picks_a_line() {
    let (mut director, start) = director();
    let answer = Command { opens: Some(7), ..say(Some("It was €5."), None) };
    director.step(&mut News { command: Some(answer), ..News::default() }, start);
    assert_eq!((director.click_balloon(Some(0), start), director.is_speaking()), (Some(Action::OpenSource(7)), false));

    director.show_menu(true, start);
    assert_eq!((director.click_balloon(Some(2), start), director.is_speaking()), (Some(Action::Resume), false));
    director.show_menu(false, start);
    perform(&mut director, &[], start);
    assert!(!director.is_speaking(), "a menu that is not used goes");
}
