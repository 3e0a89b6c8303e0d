#include "tools/sbox/rewriter.h"

#include <algorithm>
#include <vector>

namespace tripfleet::des {
namespace {

constexpr int kNoSignal = -1;
// Among choices of one cost, chance decides, with a bias of about its own size against signals that
// few others read: those are the gates that may yet drop out.
constexpr int kChance = 1024;
constexpr int kFrugalBias = kChance;  // Against every signal but the constant.

int TwoGateTries(const Network& network) { return network.arity == 3 ? 4 : 10; }

}  // namespace

Rewriter::Rewriter(Network& network, Random& random, bool frugal)
    : network_(network), random_(random), frugal_(frugal) {
  if (frugal) std::fill_n(bias_.begin(), kBoxInputs, kFrugalBias);
}

void Rewriter::Step(bool may_grow) {
  cost_now_ = network_.Cost();
  cost_limit_ = cost_now_ + (may_grow && network_.signals + 2 < kMaxSignals);
  const int place = kGivenSignals + random_.Below(cost_now_);
  if (place < network_.signals) {
    RewriteGate(place);
  } else {
    RewriteTerms(place - network_.signals);
  }
}

void Rewriter::RewriteGate(int signal) {
  const Table care = network_.CareSet(signal);
  const Table value = network_.values[signal];
  for (int other = 0; other < network_.signals; ++other) {
    const Table difference = (network_.values[other] ^ value) & care;
    if ((difference == 0 || difference == care) && (network_.cones[other] & Only(signal)) == 0) {
      network_.Bypass(signal, other, difference != 0);
      return network_.Tidy();
    }
  }
  Open(network_.gates[signal], signal, {value & care, ~value & care});
  if (cost_limit_ == cost_now_) OfferOneGate(network_.arity);
  // Two gates cost more than one unless the old gate takes another with it.
  if (cost_limit_ > Count(kept_) + network_.term_count) {
    for (int i = 0; i < TwoGateTries(network_); ++i) OfferTwoGates(network_.arity);
  }
  if (!best_) return;
  network_.gates[signal] = Install(*best_);
  network_.Tidy();
}

void Rewriter::RewriteTerms(int first) {
  const auto old_terms = network_.terms;
  const int old_count = network_.term_count;
  const Term term = old_terms[first];
  const bool whole_output = random_.OneIn(2);
  Table value = 0;
  network_.term_count = 0;
  for (int i = 0; i < old_count; ++i) {
    if (i == first || (whole_output && old_terms[i].output == term.output)) {
      value ^= network_.ValueOf(old_terms[i].gate);
    } else {
      network_.AddTerm(old_terms[i].gate, old_terms[i].output);
    }
  }
  Open(term.gate, kNoSignal, {value, ~value});
  if (cost_limit_ == cost_now_) OfferOneGate(network_.arity - 1);
  for (int i = 0; i < TwoGateTries(network_); ++i) OfferTwoGates(network_.arity - 1);
  if (network_.arity == 3 && whole_output && random_.OneIn(8)) OfferTwoTerms();
  if (!best_) {
    network_.terms = old_terms;
    network_.term_count = old_count;
    return;
  }
  network_.AddTerm(Install(*best_), term.output);
  if (best_->second_term) network_.AddTerm(*best_->second_term, term.output);
  network_.Tidy();
}

void Rewriter::Open(const Gate& gate, int signal, const Wanted& wanted) {
  old_gate_ = gate;
  wanted_ = wanted;
  best_.reset();
  best_rank_ = static_cast<uint64_t>(cost_limit_ + 1) << 32;
  std::array<int, kMaxSignals> readers{};
  const auto read = [&](const Gate& reader) {
    for (const uint8_t input : {reader.a, reader.b, reader.c}) ++readers[input];
  };
  for (int i = 0; i < network_.term_count; ++i) read(network_.terms[i].gate);
  kept_ = 0;
  for (int i = network_.signals - 1; i >= kGivenSignals; --i) {
    bias_[i] = frugal_ ? kFrugalBias : kChance / (readers[i] + 1);
    if (readers[i] == 0) continue;
    kept_ |= Only(i);
    if (i != signal) read(network_.gates[i]);
  }
  finder_.Reset(network_, signal == kNoSignal ? 0 : Only(signal), random_);
}

uint64_t Rewriter::Rank(const Gate& first, const Gate& second, int added) {
  const SignalSet gates = kept_ | network_.ConeOf(first) | network_.ConeOf(second);
  int cost = Count(gates) + network_.term_count + added;
  // When growth is allowed, staying put is no better than growing.
  if (cost == cost_now_) cost = cost_limit_;
  const auto bias = [&](const Gate& gate) { return bias_[gate.a] + bias_[gate.b] + bias_[gate.c]; };
  return (static_cast<uint64_t>(cost) << 32) + bias(first) + bias(second) + random_.Below(kChance);
}

void Rewriter::OfferOneGate(int arity) {
  const int added = arity < network_.arity;
  for (Gate gate : finder_.Find(&wanted_, 1, arity, random_)) {
    // A spare input changes the value where it does not matter, which may serve another reader.
    if (arity == 3 && gate.c == kZero && !frugal_) gate.c = finder_.AnySignal(random_);
    const uint64_t rank = Rank(gate, {}, added);
    if (rank >= best_rank_) continue;
    if (const std::optional<Gate> fitted = Fit(network_, gate, wanted_, random_)) {
      best_rank_ = rank;
      best_ = {.top = *fitted};
    }
  }
}

// Often a signal from which the place is computed now.
uint8_t Rewriter::PickSignal() {
  if (random_.OneIn(network_.arity)) return finder_.AnySignal(random_);
  Gate gate = old_gate_;
  for (;;) {
    const uint8_t signal = std::array{gate.a, gate.b, gate.c}[random_.Below(network_.arity)];
    if (signal == kZero) return finder_.AnySignal(random_);
    if (signal < kGivenSignals || random_.OneIn(2)) return signal;
    gate = network_.gates[signal];
  }
}

// The top gate's other inputs are drawn, and cut the inputs into parts. In each part where the
// wanted value varies, the inner gate must give it or its inverse.
void Rewriter::OfferTwoGates(int top_arity) {
  const Gate top = {kZero, top_arity > 1 ? PickSignal() : kZero,
                    top_arity > 2 ? PickSignal() : kZero};
  const int added = 1 + (top_arity < network_.arity);
  if (Count(kept_ | network_.ConeOf(top)) + network_.term_count + added > cost_limit_) return;
  const Table b = network_.values[top.b];
  const Table c = network_.values[top.c];
  std::array<Wanted, 4> parts;
  int part_count = 0;
  for (const Table inputs : {b & c, b & ~c, ~b & c, ~b & ~c}) {
    if (!wanted_.Within(inputs).Constant()) parts[part_count++] = wanted_.Within(inputs);
  }
  if (part_count == 0) return;
  for (Gate inner : finder_.Find(parts.data(), part_count, network_.arity, random_)) {
    if (inner.b == kZero) {
      if (network_.arity == 2) continue;
      inner.b = finder_.AnySignal(random_);
    }
    if (network_.arity == 3 && inner.c == kZero && !frugal_) inner.c = finder_.AnySignal(random_);
    const uint64_t rank = Rank(top, inner, added);
    if (rank >= best_rank_) continue;
    const int ways = 1 << (part_count - 1);
    for (int way = 0; way < ways; ++way) {
      const int inverted = way ^ (rank & (ways - 1));
      Wanted whole;
      for (int i = 0; i < part_count; ++i) {
        whole.ones |= inverted >> i & 1 ? parts[i].zeros : parts[i].ones;
        whole.zeros |= inverted >> i & 1 ? parts[i].ones : parts[i].zeros;
      }
      if (const std::optional<Gate> fitted = Fit(network_, inner, whole, random_)) {
        best_rank_ = rank;
        best_ = {.top = top, .inner = fitted};
        break;
      }
    }
  }
}

// Meets in the middle: every possible term goes into a hash table, and looks there for the term
// that would complete it. Each is taken in the polarity that is 0 for input 0.
void Rewriter::OfferTwoTerms() {
  constexpr int kSlotBits = 14;
  std::vector<Gate> slots(1 << kSlotBits);
  const auto slot = [&](Table value) -> Gate& {
    return slots[(value ^ -(value & 1)) * 0x9e3779b97f4a7c15 >> (64 - kSlotBits)];
  };
  const auto offer = [&](const Gate& term, Table value) {
    const Table rest = value ^ wanted_.ones;
    const Gate other = slot(rest);
    slot(value) = term;
    if (other.function == 0) return;
    const Table other_value = network_.ValueOf(other);
    if (other_value != rest && other_value != ~rest) return;
    const uint64_t rank = Rank(term, other, 2);
    if (rank >= best_rank_) return;
    best_rank_ = rank;
    best_ = {.top = term, .second_term = Fit(network_, other, {rest, ~rest}, random_)};
  };
  const uint8_t signals = network_.signals;
  for (uint8_t i = 0; i < signals; ++i) {
    for (uint8_t j = 0; j < i; ++j) {
      const Table a = network_.values[i];
      const Table b = network_.values[j];
      offer({i, j, kZero, kXor}, a ^ b);
      if (i == kZero || j == kZero) continue;
      offer({i, j, kZero, kAnd}, a & b);
      offer({i, j, kZero, kOr}, a | b);
      offer({i, j, kZero, kAndNot}, ~a & b);
      offer({j, i, kZero, kAndNot}, ~b & a);
    }
  }
}

Gate Rewriter::Install(const Choice& choice) {
  if (!choice.inner) return choice.top;
  Gate top = choice.top;
  top.a = network_.AddGate(*choice.inner);
  return *Fit(network_, top, wanted_, random_);
}

}  // namespace tripfleet::des
