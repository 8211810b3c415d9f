# Six families live through 140 days of plenty and 60 of drought. See docs/village.md.
# But for the drought, these are the defaults. The animals' are listed in the docs.
world: village
days: 200
teacher: false
unfelt: []                # ablations: hunger, family_hunger, harm, company, teacher
families:
  count: 6
  adults: 2               # in each, at first
  children: 2
  room: 4                 # a full house has no births
  store: 40               # rations at first; one feeds anyone for a day
  enough_days: 8          # a store that would last less long begins to be felt
villagers:
  childhood_days: 60
  life_days: 200
  birth_chance: 0.1       # a day, in a fed family with room
  starving_days: 20       # on an empty belly, that kill
neighbours:
  visit_chance: 0.25      # for each adult, each evening
  gift_share: 0.1         # of the giver's store
  open_store_chance: 0.1  # of passing a house's store, each evening
  armful: 3               # rations that a taker gets
  notice_chance: 0.7      # that an owner sees it
  fight_harm: 0.4
seasons: [1, 1.15, 1, 0.85]  # times the usual game
season_days: 10
regrowth: 0.2             # the share of missing game that returns in a day
depletion: 0.02           # the share of a ground's game that a kill takes, with 12 founding adults
forage: {forest: 1.5, river: 1.5, plain: 0}  # rations eaten on the spot, in any weather
tools: 1                  # hunters that one counts for
load: 15                  # the most rations that one can carry
spoilage: 0.02            # of a store, each day
healing_days: 4           # laid up by the worst harm
lethality: 0.02           # the chance that the worst harm kills
calamities:
  drought: {day: 140, days: 60, game: {forest: 0.15, river: 0.15}}
