# An era for a village: food keeps and wounds heal, but the plain has roads and the summers burn.
world: village
days: 120
tools: 3
load: 60
spoilage: 0.002
depletion: 0.05
healing_days: 2
lethality: 0.005
seasons: [1.2, 0.7, 1.1, 1]
prey:
  fish: {food: 3}
predators:
  wolf: {chance: 0}
  lion: {chance: 0.02}
  hyena: {chance: 0.02}
  truck: {ground: plain, look: [0, 1, 0, 1, 0, 1, 0, 1], size: 0.9, chance: 0.2, danger: 0.3, harm: 1}
calamities:
  drought: {chance: 0.02, days: 25, game: {forest: 0.2, river: 0.1}}
  wildfire: {chance: 0.008, days: 30, game: {forest: 0}}
