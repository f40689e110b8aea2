//! Both ends of the square on any transport, each as a function to call every frame.

use std::time::Duration;

use super::Square;
use super::visit::Visit;
use super::wire::Card;
use crate::error::Result;
use crate::map::Map;
use crate::session::{Contact, Incoming, Transport, time_of};

pub(crate) fn town(mut end: impl Transport, map: &Map) -> Result<impl FnMut(Duration)> {
    let mut square = Square::new(Some(map.clone()))?;
    Ok(move |now: Duration| {
        let time = time_of(now);
        while let Some(Incoming::Packet { from, bytes }) = end.receive(now) {
            if square.claims(from.key, &bytes) && square.receive(time, from, &bytes).is_err() {
                square.expel(from.key);
            }
        }
        square.tick(time, 1, &mut |to, packet| end.send(now, to, packet));
    })
}

/// It walks and talks, and answers how many players it sees.
pub(crate) fn visitor(
    mut end: impl Transport,
    server: Contact,
) -> Result<impl FnMut(Duration) -> usize> {
    let card = Card { name: "visitor".into(), profile: vec![1, 2] };
    let mut visit = Visit::new(server, "game".into(), card, 1, 0)?;
    Ok(move |now: Duration| {
        let time = time_of(now);
        visit.wish = [now.as_millis() as i8, 90];
        drop(visit.update(time, &mut end).and_then(|()| visit.say(time, "hello")));
        visit.picture.players().map(std::hint::black_box).count()
    })
}
