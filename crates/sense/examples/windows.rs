//! Prints the windows, the lock and the size of a screenshot, then each change. With `once`, only the windows.

use nisse_sense::{follow_lock, follow_windows, is_locked, look_at_windows, screenshot};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", serde_json::to_string(&look_at_windows().await)?);
    if std::env::args().nth(1).is_some_and(|argument| argument == "once") {
        return Ok(());
    }
    println!("locked: {}, screenshot: {:?}", is_locked().await, screenshot().await);
    let (mut desk, mut locked) = (follow_windows(), follow_lock());
    loop {
        tokio::select! {
            Ok(()) = desk.changed() => println!("{}", serde_json::to_string(&*desk.borrow())?),
            Ok(()) = locked.changed() => println!("locked: {}", *locked.borrow()),
            else => return Ok(()),
        }
    }
}
