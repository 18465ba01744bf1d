//! What to play for a name that the character lacks. No character has all of the bridge's.

use super::Character;

/// The index of the animation that is played for one of the bridge's names.
pub fn choose(character: &Character, name: &str) -> Option<usize> {
    let for_state = |wanted: &str| {
        let (_, first) = character.description.states.iter().find(|(state, _)| state.eq_ignore_ascii_case(wanted))?;
        character.find(first.as_ref()?)
    };
    // Going away by way of a wave would be wrong; with nothing fitting, it just vanishes or appears.
    let last_resorts: &[&str] = match name {
        "Hide" | "Goodbye" | "Show" | "RestPose" => &[],
        _ => &["Acknowledge", "Explain", "Idle1_1", "IdlingLevel1", "RestPose"],
    };
    let mut candidates = [name].into_iter().chain(akin(name).iter().chain(last_resorts).copied());
    candidates.find_map(|candidate| character.find(candidate).or_else(|| for_state(candidate)))
}

/// Animations and states of a like meaning, the best first.
fn akin(name: &str) -> &'static [&'static str] {
    match name {
        "Alert" => &["Surprised", "GetAttention", "Listening"],
        "CheckingSomething" => &["Read", "Reading", "Searching", "Search"],
        "Congratulate" => &["Pleased", "Wave"],
        "EmptyTrash" | "GetArtsy" | "GetWizardy" => &["DoMagic2", "DoMagic1", "Processing", "Process"],
        "Explain" => &["Announce", "Suggest"],
        "GestureDown" => &["GesturingDown", "LookDown"],
        "GestureLeft" => &["GesturingLeft", "LookLeft"],
        "GestureRight" => &["GesturingRight", "LookRight"],
        "GestureUp" => &["GesturingUp", "LookUp"],
        "GetAttention" => &["Alert", "Wave"],
        "GetTechy" | "Print" | "Processing" => &["Processing", "Process", "Thinking", "Think"],
        "Goodbye" | "Hide" => &["Hide", "Hiding", "Goodbye"],
        "Greeting" => &["Greet", "Wave", "Show", "Showing"],
        "Hearing_1" => &["Hearing", "StartListening", "Listening"],
        "Idle2" => &["IdleSideToSide", "Idle2_1", "IdlingLevel2"],
        "Idle3" => &["IdleSnooze", "Idle3_1", "IdlingLevel3"],
        "IdleHeadScratch" => &["Confused", "Uncertain", "Thinking", "Think"],
        "IdleHit" => &["IdleEyeBrowRaise", "Surprised", "Alert"],
        "Idle1_1" => &["IdlingLevel1", "Blink"],
        "LookDown" => &["GestureDown"],
        "LookLeft" => &["GestureLeft"],
        "LookRight" => &["GestureRight"],
        "LookUp" => &["GestureUp"],
        "LookDownLeft" => &["LookLeft", "LookDown"],
        "LookDownRight" => &["LookRight", "LookDown"],
        "LookUpLeft" => &["LookLeft", "LookUp"],
        "LookUpRight" => &["LookRight", "LookUp"],
        "Save" | "SendMail" | "Writing" => &["Write", "Writing", "Processing"],
        "Searching" => &["Search", "CheckingSomething"],
        "Show" => &["Showing", "Greeting"],
        "Thinking" => &["Think", "Processing"],
        "Wave" => &["Greet", "GetAttention"],
        _ => &[],
    }
}
