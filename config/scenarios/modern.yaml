# An era for a village: a rifle brings down anything alone, the game thins, and war comes.
world: village
days: 120
tools: 3
load: 40
spoilage: 0.005
depletion: 0.08
regrowth: 0.1
healing_days: 3
lethality: 0.01
predators:
  lion: {chance: 0.15, danger: 0.4}
  hyena: {chance: 0.05, danger: 0.3}
calamities:
  war: {day: 60, days: 25, game: {forest: 0.4, river: 0.4, plain: 0.4}, spoils: 0.6, harm: 0.4}
