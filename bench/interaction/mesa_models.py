"""The three standard models in Mesa, with the rules of examples/models.

Prints the median milliseconds of a whole run, set-up included. Given the path of
bench_interaction, it runs that too and prints the ratios.
"""

import json
import statistics
import subprocess
import sys
import time

import mesa
import numpy as np
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent
from mesa.space import MultiGrid, SingleGrid


class Bird(ContinuousSpaceAgent):
    def step(self):
        flock, distances = self.get_neighbors_in_radius(self.model.sight)
        if flock:
            ways = self.space.calculate_difference_vector(self.position, agents=flock)
            pull = 0.03 * ways.sum(axis=0) - 0.015 * ways[distances < 1].sum(axis=0)
            pull += 0.05 * sum(other.velocity for other in flock)
            self.velocity = self.velocity + pull / len(flock)
        self.velocity = self.velocity / np.hypot(*self.velocity)
        self.position = self.position + self.velocity


class Flocking(mesa.Model):
    length = 100

    def __init__(self, seed, birds, side, sight):
        super().__init__(seed=seed)
        self.sight = sight
        space = ContinuousSpace([[0, side]] * 2, torus=True, random=self.random, n_agents=birds)
        for _ in range(birds):
            bird = Bird(space, self)
            bird.position = self.rng.uniform(0, side, 2)
            bird.velocity = self.rng.uniform(-1, 1, 2)

    def step(self):
        self.agents.shuffle_do("step")


class Resident(mesa.Agent):
    def step(self):
        city = self.model
        around = city.grid.iter_neighbors(self.pos, moore=True, radius=city.radius)
        if sum(other.group == self.group for other in around) < city.wanted:
            city.grid.move_to_empty(self)


class Schelling(mesa.Model):
    length = 20

    def __init__(self, seed, side, agents, radius, wanted):
        super().__init__(seed=seed)
        self.radius, self.wanted = radius, wanted
        self.grid = SingleGrid(side, side, torus=False)
        for number, cell in enumerate(self.random.sample(range(side * side), agents)):
            resident = Resident(self)
            resident.group = number % 2
            self.grid.place_agent(resident, divmod(cell, side))

    def step(self):
        self.agents.shuffle_do("step")


WAYS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class Animal(mesa.Agent):
    def __init__(self, model, cell, energy, fertility):
        super().__init__(model)
        self.energy, self.fertility = energy, fertility
        model.grid.place_agent(self, cell)

    def die(self):
        self.model.grid.remove_agent(self)
        self.remove()

    def step(self):
        grid = self.model.grid
        (x, y), (dx, dy), last = self.pos, self.random.choice(WAYS), grid.width - 1
        grid.move_agent(self, (min(max(x + dx, 0), last), min(max(y + dy, 0), last)))
        self.energy += self.eat() - 1
        if self.energy < 0:
            self.die()
        elif self.random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.pos, self.energy, self.fertility)


class Sheep(Animal):
    def eat(self):
        if self.model.waits[self.pos]:
            return 0
        self.model.waits[self.pos] = self.model.regrowth + 1
        return 5


class Wolf(Animal):
    def eat(self):
        prey = [other for other in self.model.grid[self.pos] if isinstance(other, Sheep)]
        if not prey:
            return 0
        self.random.choice(prey).die()
        return 13


class WolfSheep(mesa.Model):
    length = 100

    def __init__(self, seed, side, sheep, wolves, regrowth, fertility):
        super().__init__(seed=seed)
        self.regrowth = regrowth
        self.grid = MultiGrid(side, side, torus=False)
        shape = (side, side)
        self.waits = self.rng.integers(1, regrowth + 1, shape) * self.rng.integers(0, 2, shape)
        draw = self.random.randrange
        for _ in range(sheep):
            Sheep(self, (draw(side), draw(side)), draw(10), fertility)
        for _ in range(wolves):
            Wolf(self, (draw(side), draw(side)), draw(26), fertility / 2)

    def step(self):
        for species in self.random.sample([Sheep, Wolf], 2):
            self.agents_by_type[species].shuffle_do("step")
        self.waits -= self.waits > 0


CASES = {
    "flocking small": (Flocking, 200, 100, 5),
    "flocking large": (Flocking, 400, 150, 15),
    "schelling small": (Schelling, 40, 1000, 1, 3),
    "schelling large": (Schelling, 100, 8000, 2, 8),
    "wolf-sheep small": (WolfSheep, 25, 60, 40, 20, 0.2),
    "wolf-sheep large": (WolfSheep, 100, 1000, 500, 10, 0.4),
}


def milliseconds(kind, *size):
    """The median over as many seeds as start within a second."""
    times = []
    while sum(times) < 1:
        start = time.perf_counter()
        model = kind(len(times), *size)
        for _ in range(kind.length):
            model.step()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def throng_milliseconds(program, case):
    flags = [f"--benchmark_filter=/{case}/throng", "--benchmark_min_time=0.1"]
    flags += ["--benchmark_out=/dev/stderr", "--benchmark_out_format=json"]
    report = subprocess.run([program, *flags], capture_output=True, text=True, check=True).stderr
    return json.loads(report[report.index("{") :])["benchmarks"][0]["real_time"]


if __name__ == "__main__":
    for case, arguments in CASES.items():
        theirs = milliseconds(*arguments)
        line = f"{case:18} Mesa {mesa.__version__} {theirs:8.1f} ms"
        if len(sys.argv) > 1:
            ours = throng_milliseconds(sys.argv[1], case)
            line += f"   throng {ours:7.3f} ms   {theirs / ours:5.0f}x"
        print(line, flush=True)
