//! Who is in the room: hellos, departures, the owner and the voters.

use super::guest::{Guest, Trust};
use super::{Sequencer, Shared};
use crate::codec;
use crate::session::contact::PeerKey;
use crate::session::limits::{MAX_NAME_BYTES, MAX_PROFILE_BYTES, MEMBER_SILENCE, SECOND, Time};
use crate::session::log::Splice;
use crate::session::members::Members;
use crate::session::message::{Application, Hello, Refusal, Search, ToGuest, Welcome};
use crate::session::report::Phase;
use crate::session::roster::{Holder, Member, Note};
use crate::turn::{Departure, Entry, MemberId, Role, SeatEvent};

/// A guest further behind than this takes a snapshot instead of running every turn.
const SNAPSHOT_BEYOND: Time = 15 * SECOND;
/// A hello can add to the log that everyone is sent, so each has a price.
const HELLO_PRICE: usize = 1;
/// For a new run or member, which can add a profile, and for a guess at the password.
const NEWCOMER_PRICE: usize = 40;

impl Sequencer {
    pub(super) fn admit(&mut self, shared: &mut Shared, key: PeerKey, hello: &Hello) {
        let Some(incarnation) = shared.post.incarnation_of(key) else { return };
        // A refusal quotes these.
        if hello.build.game_id.len().max(hello.build.game_version.len()) > MAX_NAME_BYTES {
            return shared.post.break_off(key);
        }
        let is_known =
            self.guests.values().any(|it| (it.key, it.incarnation) == (key, incarnation));
        let price = if is_known { HELLO_PRICE } else { NEWCOMER_PRICE };
        if !shared.post.charge(shared.now, key, price) {
            return;
        }
        let splice = shared.log.splice_for(&hello.position);
        let member = match self.identify(shared, key, hello, &splice) {
            Ok(member) => member,
            Err(why) => {
                return shared.post.send(key, Search::Refused { sync: hello.sync, why }.into());
            }
        };
        let may_elect = self.role_of(member) != Some(Role::Spectator);
        if may_elect && hello.branch == self.draft.branch && hello.promised > self.epoch() {
            self.outvoted = true;
            return;
        }
        let next_request = self.enrol(shared, member, key, incarnation, hello.first_pending);
        let oldest =
            self.horizon(&shared.log, member).saturating_sub(self.draft.turns_in(SNAPSHOT_BEYOND));
        let ran = hello.ran.filter(|&ran| matches!(splice, Splice::After(_)) && ran >= oldest);
        // Turns past the splice are discarded, whatever the guest says that it has run.
        let ran = ran.map(|ran| ran.min(splice.turn()));
        let fresh = Guest::new(key, incarnation, 0, self.draft.turn);
        let mut guest = match self.guests.remove(&member) {
            Some(guest) if guest.incarnation == incarnation => guest,
            Some(Guest { allowance, .. }) => Guest { allowance, ..fresh },
            None => fresh,
        };
        guest.requests.clear();
        (guest.sync, guest.heard_at, guest.request_bytes) = (Some(hello.sync), shared.now, 0);
        (guest.fed, guest.held, guest.ran) =
            (splice.turn(), splice.turn(), ran.unwrap_or(guest.ran));
        (guest.is_ready, guest.is_live) = (hello.is_ready, false);
        guest.trust = if ran.is_some() { Trust::Proven } else { Trust::Wanting };
        self.guests.insert(member, guest);
        let welcome = Welcome {
            sync: hello.sync,
            member,
            epoch: self.epoch(),
            branch: self.draft.branch,
            head: self.draft.turn,
            splice,
            next_request,
            keeps_state: ran.is_some(),
        };
        shared.post.send(key, Search::Welcome(Box::new(welcome)).into());
    }

    fn identify(
        &mut self,
        shared: &Shared,
        key: PeerKey,
        hello: &Hello,
        splice: &Splice,
    ) -> Result<MemberId, Refusal> {
        let differences = self.draft.build.differences(&hello.build);
        if !differences.is_empty() {
            return Err(Refusal::Differs(differences));
        }
        if hello.branch != self.draft.branch
            && matches!(splice, Splice::Restart { diverged: true, .. })
        {
            return Err(Refusal::Forked);
        }
        if let Some(member) = self.draft.member_with(key) {
            return Ok(member.id);
        }
        let application = hello.application.clone();
        let password_hash = codec::chain(shared.post.room, application.password.as_bytes());
        // Where a key is a user's id, someone who left comes back with it, as a newcomer.
        let is_new_visit = |(gone, why): &&(Member, Departure)| {
            let is_later = shared.post.incarnation_of(key) > Some(gone.incarnation);
            *why == Departure::Quit && is_later && !application.has_ticket
        };
        let departure = self.draft.departed.iter().find(|(gone, _)| gone.key == key);
        match departure.filter(|departure| !is_new_visit(departure)) {
            Some((Member { role, name, .. }, Departure::TimedOut)) => self
                .add_member(shared, Application { role: *role, name: name.clone(), ..application }),
            Some((_, why)) => Err(Refusal::Gone(Some(*why))),
            None if application.has_ticket => Err(Refusal::Gone(None)),
            None if password_hash != self.draft.password_hash => Err(Refusal::WrongPassword),
            None if application.role == Role::Server && key != shared.post.me.key => {
                Err(Refusal::Gone(Some(Departure::Misbehaved)))
            }
            None => self.add_member(shared, application),
        }
    }

    fn add_member(
        &mut self,
        shared: &Shared,
        Application { role, name, profile, .. }: Application,
    ) -> Result<MemberId, Refusal> {
        let roster = &self.draft;
        let count = roster.members.iter().filter(|member| member.role == role).count();
        let is_oversized = name.len() > MAX_NAME_BYTES || profile.len() > MAX_PROFILE_BYTES;
        match role {
            _ if is_oversized => Err(Refusal::Gone(Some(Departure::Misbehaved))),
            Role::Player if roster.phase != Phase::Room => Err(Refusal::Started),
            Role::Player if count >= usize::from(roster.settings.max_players) => {
                Err(Refusal::NoSeat)
            }
            Role::Spectator if count >= usize::from(roster.settings.max_spectators) => {
                Err(Refusal::NoSpectatorPlace)
            }
            _ => Ok(()),
        }?;
        let is_taken = |id| {
            [roster, &shared.log.settled].iter().any(|r| r.member(id).is_some() || r.voters.has(id))
        };
        let member = (0..Members::CAPACITY).find(|&id| !is_taken(id)).ok_or(Refusal::NoSeat)?;
        self.quitters.set(member, false);
        self.put(Entry::Joined { member, role, name, profile });
        Ok(member)
    }

    /// Records this run of a member, and returns the number of the request that is expected next.
    fn enrol(
        &mut self,
        shared: &Shared,
        member: MemberId,
        key: PeerKey,
        incarnation: u64,
        first_pending: u32,
    ) -> u32 {
        let roster = &self.draft;
        let present = roster.member_with(key);
        let known = present
            .or_else(|| roster.departed.iter().map(|(gone, _)| gone).find(|gone| gone.key == key));
        let known = known.filter(|known| known.incarnation == incarnation);
        #[cfg(test)]
        let known =
            known.filter(|_| !crate::session::tests::Bug::ForgetsSealedRequests.is_planted());
        let next = known.map_or(0, |known| known.next_request).max(first_pending);
        let is_listed = roster.settings.direct_links;
        let address = shared.post.contact(key).filter(|_| is_listed).map(|contact| contact.address);
        let is_current = present.is_some_and(|known| {
            let stays = known.address == address || member == self.me;
            (known.incarnation, known.next_request) == (incarnation, next) && stays
        });
        if !is_current {
            self.put(Note::Enrolled { member, key, incarnation, next, address });
        }
        next
    }

    pub(super) fn dismiss(&mut self, shared: &mut Shared, member: MemberId, why: Departure) {
        if self.draft.member(member).is_none() {
            return;
        }
        if let Some(seat) = self.draft.seat_of(member) {
            let change =
                if self.draft.is_duel() { SeatEvent::Surrendered } else { SeatEvent::Left };
            if self.draft.seat(seat).is_some_and(|seat| seat.holder != Holder::Out) {
                self.put(Entry::Seat { seat, change });
            }
        }
        self.put(Entry::Left { member, why });
        self.quitters.set(member, why == Departure::Quit);
        if member != self.me && why != Departure::TimedOut {
            self.tell(shared, member, ToGuest::Dismissed(why));
        }
        self.guests.remove(&member);
        self.forget_reports_of(member);
    }

    pub(super) fn may_vote(&self, member: MemberId) -> bool {
        let is_seated = self.draft.phase == Phase::Room || self.draft.seat_of(member).is_some();
        is_seated && self.role_of(member) == Some(Role::Player)
    }

    pub(super) fn tend_members(&mut self, shared: &mut Shared) {
        let is_gone = |(&id, guest): (&MemberId, &Guest)| {
            let keeps_place = id == self.me || self.draft.seat_of(id).is_some();
            (!keeps_place && shared.now > guest.heard_at + MEMBER_SILENCE).then_some(id)
        };
        for member in self.guests.iter().filter_map(is_gone).collect::<Vec<_>>() {
            self.dismiss(shared, member, Departure::TimedOut);
        }
        let owner = self.choose_owner(shared.now);
        if let Some(member) = owner.filter(|_| owner != self.draft.owner) {
            self.put(Entry::Owner { member });
        }
        // One change at a time, and none before this epoch has settled a turn of its own.
        let settled = &shared.log.settled;
        if settled.turn >= self.first_turn && settled.voters == self.draft.voters {
            self.voter_change(shared).into_iter().for_each(|change| self.put(change));
        }
    }

    /// The host if it plays. On a server, the player who came first, and the next while that one is
    /// away from a match, whose bots need a driver.
    fn choose_owner(&self, now: Time) -> Option<MemberId> {
        let roster = &self.draft;
        let members = roster.member(self.me).into_iter().chain(&roster.members);
        let mut players = members.filter(|it| it.role == Role::Player).map(|it| it.id);
        let is_away = |id| {
            let seat = roster.seat_of(id).and_then(|seat| roster.seat(seat));
            let is_heard = self.guests.get(&id).is_some_and(|guest| guest.is_heard(now));
            id != self.me && seat.is_some_and(|seat| seat.holder == Holder::Lent || !is_heard)
        };
        players.clone().find(|&id| !is_away(id)).or(roster.owner).or(players.next())
    }

    fn voter_change(&self, shared: &Shared) -> Option<Note> {
        let voters = self.draft.voters;
        // The last two stay, or each could later believe itself a majority of one.
        let is_silent =
            |id| voters.count() > 2 && self.guests.get(&id).is_none_or(|g| !g.is_heard(shared.now));
        let leaver = voters.iter().find(|&id| !self.may_vote(id) || is_silent(id));
        let comer = self.guests.iter().find(|&(&id, guest)| {
            let is_current = guest.is_connected(shared.now) && self.holds_recent_turns(guest);
            !voters.has(id)
                && self.may_vote(id)
                && is_current
                && Self::counts(&shared.log, id, guest)
        });
        leaver.map(|id| Note::Voter(id, false)).or(comer.map(|(&id, _)| Note::Voter(id, true)))
    }

    pub(super) fn holds_recent_turns(&self, guest: &Guest) -> bool {
        guest.held + self.draft.turns_in(SECOND) + 1 >= self.draft.turn
    }
}
