//! What each account would buy next.

use super::budget::{Offer, Purchase, Purpose, Wish};
use super::mind::{Mind, tiles};
use super::talents::{Role, Talent, price, ticks_per_minute, total};
use crate::rules::{Kind, KindId, UpgradeId};

/// More could not be kept busy, with one purchase a thought.
const MAX_TRAINERS: i64 = 12;
/// Income is bought if it pays for itself within this many minutes.
const PAYBACK_MINUTES: i64 = 10;

impl Mind<'_> {
    /// Soldiers, spawners, and more places to train soldiers once those that it has are all busy.
    pub fn wish_for_army(&self) -> Option<Wish> {
        let (spent, at_sea) =
            (self.spent_on_army(|_| true), self.spent_on_army(|it| it.role == Role::Ship));
        let worth = |id: KindId, gain: i64, price: i64| {
            let is_unwanted = self.talent(id).role == Role::Ship && at_sea * 5 >= spent;
            (gain > 0 && !is_unwanted).then(|| self.worth(id, gain, price))
        };
        let direct = |offer: &Offer| {
            let gain = self.gain(offer, |id, _| punch(self.talent(id)))?;
            let score = worth(offer.kind()?, gain, offer.price())?;
            // At the troop cap only better troops help.
            let is_wasted = self.is_at_troop_cap() && matches!(offer.purchase, Purchase::Build(_));
            Some(self.fancied(Purpose::Army, offer, if is_wasted { score / 64 } else { score }))
        };
        let best = self.best_offer(direct);
        let good_enough = best.as_ref().and_then(direct).unwrap_or(0) / 2;
        let at_hand =
            |offer: &Offer| direct(offer).filter(|&score| !offer.is_busy && score >= good_enough);
        if let Some(offer) = self.best_offer(at_hand) {
            return Some(offer.into());
        }
        let best_trainee = |id: KindId| {
            let trainees =
                self.rules.kind(id).trains.iter().filter(|&&it| self.has_requirements(it));
            trainees
                .filter_map(|&it| {
                    worth(it, punch(self.talent(it)), price(&self.rules.kind(it).cost))
                })
                .max()
        };
        let trainers = self.count_owned(|id| best_trainee(id).is_some());
        let is_on_its_way = |id: KindId| {
            self.survey.plans.iter().any(|&(kind, _)| kind == id)
                || self
                    .survey
                    .buildings
                    .iter()
                    .any(|&it| self.units.kind[it] == id && !self.units.is_finished(it))
        };
        let wants_trainer = trainers == 0 || (best.is_some() && trainers < MAX_TRAINERS);
        let trainer =
            self.best_offer(|offer| best_trainee(offer.addition()?)).filter(|_| wants_trainer);
        let trainer = trainer.filter(|offer| !offer.kind().is_some_and(is_on_its_way));
        trainer.or(best).map(Wish::from)
    }

    /// Whether it can add to its army now or will be able to, money aside.
    pub fn can_recruit(&self) -> bool {
        let trains = |kind: &Kind| kind.trains.iter().any(|&it| punch(self.talent(it)) > 0);
        let sends = |id: &KindId| punch(self.talent(*id)) > 0 || trains(self.rules.kind(*id));
        self.survey.kinds.iter().any(|&id| {
            let kind = self.rules.kind(id);
            trains(kind) || kind.spawner.is_some() || kind.builds.iter().any(sends)
        })
    }

    /// Kinds share the army's budget by the square of their value for money.
    fn worth(&self, id: KindId, gain: i64, price: i64) -> i64 {
        let value = i128::from(gain * self.percent_against_foes(id)) * 16 / i128::from(price);
        let held = i128::from(self.owned(id) + 1) * i128::from(price);
        (value * value * 256 / held).min(1 << 48) as i64
    }

    /// How well a kind, or what it spawns, does against the enemies that were seen lately.
    fn percent_against_foes(&self, id: KindId) -> i64 {
        let kind = self.rules.kind(id);
        let kind = kind.spawner.as_ref().map_or(kind, |spawner| self.rules.kind(spawner.kind));
        let Some(weapon) = kind.weapon.as_ref().filter(|_| self.tuning.tactics) else { return 100 };
        let through = &self.rules.damage_types[usize::from(weapon.damage_type)].percent_against;
        let against =
            |met: &Option<KindId>| match met.and_then(|it| self.rules.kinds.get(it.index())) {
                Some(foe) if weapon.targets.admits(foe.tags) => {
                    through[usize::from(foe.armour_type)].min(200)
                }
                Some(_) => 0,
                None => 100,
            };
        let sum: i32 = self.brain.met.iter().map(against).sum();
        // Might grows with the root of damage.
        (100 + i64::from(sum) / self.brain.met.len() as i64) / 2
    }

    fn spent_on_army(&self, counts: impl Fn(&Talent) -> bool) -> i64 {
        self.sum_over_owned(|id, kind| {
            let talent = self.talent(id);
            if punch(talent) > 0 && counts(talent) { price(&kind.cost) } else { 0 }
        })
    }

    fn is_at_troop_cap(&self) -> bool {
        self.world.census.troops(self.seat.team) * 10 >= self.world.troop_cap(self.seat.team) * 9
    }

    /// Income that pays for itself soon enough, or else trade.
    pub fn wish_for_economy(&self) -> Option<Wish> {
        let payments = PAYBACK_MINUTES * ticks_per_minute(self.rules)
            / i64::from(self.rules.play.income_every);
        let yields = |offer: &Offer| {
            let income = self.gain(offer, |_, kind| total(&kind.income))?;
            let is_sound =
                income * payments >= offer.price() && punch(self.talent(offer.kind()?)) == 0;
            (is_sound && !offer.is_busy).then(|| (income << 24) / offer.price())
        };
        self.best_offer(yields).map(Wish::from).or_else(|| self.wish_for_trade())
    }

    fn wish_for_trade(&self) -> Option<Wish> {
        let is_trader = |id: KindId| self.talent(id).role == Role::Trader;
        if self.count_owned(is_trader) >= i64::from(self.tuning.traders) {
            return None;
        }
        let has_route = |offer: &Offer| {
            let kind = offer.addition().filter(|&kind| is_trader(kind))?;
            let length = self.trade_route(self.rules.kind(kind))?.1;
            let (_, pay) = self.rules.kind(kind).trade?;
            Some(i64::from(length.floor()) * i64::from(pay) * 256 / offer.price())
        };
        if let Some(offer) = self.best_offer(has_route) {
            return (!offer.is_busy).then_some(offer.into());
        }
        let is_market = |id: KindId| {
            let kind = self.rules.kind(id);
            kind.market && !kind.placement.on_shore
        };
        let offer =
            self.best_offer(|offer| is_market(offer.addition()?).then(|| -offer.price()))?;
        let mut markets = self.survey.markets.iter().filter(|&&it| self.units.owner[it] == self.me);
        match self.count_owned(is_market) {
            0 => Some(offer.into()),
            1 => {
                let first = self.position(*markets.find(|&&it| is_market(self.units.kind[it]))?);
                let depots = self.survey.depots.iter().map(|&(_, at)| at);
                let far = depots.max_by_key(|&at| (at - first).length_squared());
                Some(Wish {
                    offer,
                    near: Some(far.filter(|far| !far.is_within(tiles(20), first))?),
                })
            }
            _ => None,
        }
    }

    /// Research, and the first of each kind that opens up something new.
    pub fn wish_for_research(&self) -> Option<Wish> {
        let appeal = |offer: &Offer| {
            let weight = match offer.purchase {
                _ if offer.is_busy => return None,
                Purchase::Research(upgrade) => self.appeal_of(upgrade),
                _ => 100 * i64::from(self.opens_up_something(offer.kind()?)),
            };
            (weight > 0)
                .then(|| self.fancied(Purpose::Research, offer, (weight << 32) / offer.price()))
        };
        self.best_offer(appeal).map(Wish::from)
    }

    /// From 0 to 100: a little for any use, and more the more of its units it improves.
    fn appeal_of(&self, id: UpgradeId) -> i64 {
        let upgrade = &self.rules.upgrades[id.index()];
        let improves = |id: KindId| {
            let kind = self.rules.kind(id);
            let sent = kind.spawner.as_ref().map(|spawner| self.rules.kind(spawner.kind));
            [Some(kind), sent].into_iter().flatten().any(|it| upgrade.filter.admits(it.tags))
        };
        let active = |id: KindId| self.talent(id).might + self.talent(id).stream > 0;
        match self.count_owned(improves) {
            0 if !upgrade.modifiers.is_empty() => 0,
            _ => {
                20 + 80 * self.count_owned(|id| improves(id) && active(id))
                    / self.count_owned(active).max(1)
            }
        }
    }

    fn opens_up_something(&self, id: KindId) -> bool {
        let kind = self.rules.kind(id);
        let nobody = |offers: &dyn Fn(&Kind) -> bool| {
            self.count_owned(|it| offers(self.rules.kind(it))) == 0
        };
        let is_new_soldier =
            |it: &KindId| punch(self.talent(*it)) > 0 && nobody(&|own| own.trains.contains(it));
        let is_new_research = |it: &UpgradeId| nobody(&|own| own.researches.contains(it));
        let is_new_building = |it: &KindId| nobody(&|own| own.builds.contains(it));
        self.owned(id) == 0
            && (self.talent(id).unlocks
                || kind.trains.iter().any(is_new_soldier)
                || kind.researches.iter().any(is_new_research)
                || kind.builds.iter().any(is_new_building))
    }

    /// Towers, and better towers.
    pub fn wish_for_defence(&self) -> Option<Wish> {
        let guard = |id: KindId| {
            let talent = self.talent(id);
            if talent.role == Role::Building { talent.might } else { 0 }
        };
        let has_enough = self.count_owned(|id| guard(id) > 0) >= i64::from(self.tuning.towers)
            && self.can_recruit();
        let value = |offer: &Offer| {
            let gain = self.gain(offer, |id, _| guard(id))?;
            let is_wanted =
                gain > 0 && !offer.is_busy && !(has_enough && offer.addition().is_some());
            is_wanted.then(|| self.fancied(Purpose::Defence, offer, (gain << 16) / offer.price()))
        };
        self.best_offer(value).map(Wish::from)
    }

    /// How much of a measure the offer adds: for an upgrade, beyond what its maker had.
    fn gain(&self, offer: &Offer, measure: impl Fn(KindId, &Kind) -> i64) -> Option<i64> {
        let of = |id: KindId| measure(id, self.rules.kind(id));
        let lost = if offer.addition().is_some() { 0 } else { of(self.units.kind[offer.maker]) };
        Some(of(offer.kind()?) - lost)
    }

    fn has_requirements(&self, id: KindId) -> bool {
        self.world.check_requirements(self.me, &self.rules.kind(id).requires).is_ok()
    }
}

/// What one of a kind adds to the army.
fn punch(talent: &Talent) -> i64 {
    talent.stream + if matches!(talent.role, Role::Soldier | Role::Ship) { talent.might } else { 0 }
}
