#include "tools/sbox/supports.h"

#include <algorithm>
#include <bit>

#include "common/unroll.h"

namespace tripfleet::des {
namespace {

void Transpose(std::array<uint64_t, 64>& rows) {
  Unroll<0, 6>([&](auto level) {
    constexpr int kStep = 1 << level;
    constexpr uint64_t kMask = ~InputTable(kBoxInputs - 1 - level);
    for (int block = 0; block < 64; block += 2 * kStep) {
      for (int i = block; i < block + kStep; ++i) {
        const uint64_t moved = (rows[i] >> kStep ^ rows[i + kStep]) & kMask;
        rows[i] ^= moved << kStep;
        rows[i + kStep] ^= moved;
      }
    }
  });
}

uint64_t Smallest(const uint64_t* sets, int count) {
  int best = 64 << 8;
  for (int i = 0; i < count; ++i) best = std::min(best, std::popcount(sets[i]) << 8 | i);
  return sets[best & 0xff];
}

// The signals that hit all the sets which `chosen` misses. All ones if it misses none.
uint64_t Completions(const uint64_t* sets, int count, uint64_t chosen) {
  uint64_t common = ~uint64_t{0};
  for (int i = 0; i < count; ++i) common &= sets[i] | -uint64_t{(sets[i] & chosen) != 0};
  return common;
}

Gate WithInput(Gate gate, int place, uint8_t signal) {
  (place == 0 ? gate.a : place == 1 ? gate.b : gate.c) = signal;
  return gate;
}

}  // namespace

std::optional<Gate> Fit(const Network& network, Gate gate, const Wanted& wanted, Random& random) {
  const Table a = network.values[gate.a];
  const Table b = network.values[gate.b];
  const Table c = network.values[gate.c];
  int ones = 0;
  int zeros = 0;
  Unroll<0, 8>([&](auto row) {
    const Table inputs = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    ones |= ((wanted.ones & inputs) != 0) << row;
    zeros |= ((wanted.zeros & inputs) != 0) << row;
  });
  if ((ones & zeros) != 0) return std::nullopt;
  gate.function = ones | (random.Next() & ~zeros);
  return gate;
}

void SupportFinder::Reset(const Network& network, SignalSet excluded, Random& random) {
  rows_.fill(0);
  count_ = 0;
  for (int signal = 0; signal < network.signals; ++signal) {
    if (signal == kZero || (network.cones[signal] & excluded) != 0) continue;
    // One place stays empty, so that no set is all ones.
    const int place = count_ < 63 ? count_++ : kBoxInputs + random.Below(63 - kBoxInputs);
    signals_[place] = signal;
    rows_[place] = network.values[signal];
  }
  Transpose(rows_);
}

const std::vector<Gate>& SupportFinder::Find(const Wanted* parts, int part_count, int arity,
                                             Random& random) {
  std::array<uint64_t, kMaxSets> sets;
  int count = 0;
  for (int part = 0; part < part_count; ++part) {
    if (parts[part].Constant()) continue;
    const auto [ones, zeros] = parts[part];
    const int turn = random.Below(64);
    // Each input meets a near one of the other value, since those have the most in common.
    const auto pair = [&](Table from, Table to) {
      for (; from != 0; from &= from - 1) {
        const int input = std::countr_zero(from);
        const int start = input ^ 1 << (count + turn) % kBoxInputs;
        const int other = (start + std::countr_zero(std::rotr(to, start))) % 64;
        sets[count++] = rows_[input] ^ rows_[other];
      }
    };
    pair(ones, zeros);
    pair(zeros, ones);
  }
  found_.clear();
  Hit(sets.data(), count, (uint64_t{1} << count_) - 1, 0, arity, {kZero, kZero, kZero});
  return found_;
}

void SupportFinder::Hit(const uint64_t* sets, int count, uint64_t allowed, int depth, int arity,
                        Gate chosen) {
  if (count == 0) return found_.push_back(chosen);
  const auto add_each = [&](uint64_t last, Gate gate) {
    for (; last != 0; last &= last - 1) {
      found_.push_back(WithInput(gate, arity - 1, signals_[std::countr_zero(last)]));
    }
  };
  if (arity == 1) return add_each(Completions(sets, count, 0), chosen);
  for (uint64_t rest = Smallest(sets, count) & allowed; rest != 0; rest &= rest - 1) {
    const uint64_t pick = rest & -rest;
    const Gate gate = WithInput(chosen, depth, signals_[std::countr_zero(pick)]);
    allowed &= ~pick;
    if (depth + 2 == arity) {
      const uint64_t last = Completions(sets, count, pick);
      if (last == ~uint64_t{0}) {
        found_.push_back(gate);
      } else {
        add_each(last & allowed, gate);
      }
      continue;
    }
    std::array<uint64_t, kMaxSets> missed;
    int missed_count = 0;
    for (int i = 0; i < count; ++i) {
      missed[missed_count] = sets[i];
      missed_count += (sets[i] & pick) == 0;
    }
    Hit(missed.data(), missed_count, allowed, depth + 1, arity, gate);
  }
}

}  // namespace tripfleet::des
