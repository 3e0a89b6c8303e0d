// A random walk over the circuits of one S-box.
//
// A step picks a gate or an output's terms, works out for which inputs its value matters, and
// computes it anew from other signals: with one gate, with two, or with none. Gates that lose their
// last reader drop out. Most steps keep the cost, and so move to where a later step can lower it.
#ifndef TRIPFLEET_TOOLS_SBOX_REWRITER_H_
#define TRIPFLEET_TOOLS_SBOX_REWRITER_H_

#include <array>
#include <cstdint>
#include <optional>

#include "tools/sbox/network.h"
#include "tools/sbox/random.h"
#include "tools/sbox/supports.h"

namespace tripfleet::des {

class Rewriter {
 public:
  // `network` and `random` must outlive the rewriter. A frugal one prefers gates that leave an
  // input unused, and so explores less.
  Rewriter(Network& network, Random& random, bool frugal);

  // Rewrites one place. The cost rises, by one, only if `may_grow`.
  void Step(bool may_grow);

 private:
  // What computes the place's value: `top`, which reads `inner` as its input a if there is one.
  // For an output, `second_term` may stand beside it.
  struct Choice {
    Gate top;
    std::optional<Gate> inner;
    std::optional<Gate> second_term;
  };

  void RewriteGate(int signal);
  void RewriteTerms(int first);
  // Starts on a place that has `gate` now. Terms that are rewritten must have been removed.
  void Open(const Gate& gate, int signal, const Wanted& wanted);

  void OfferOneGate(int arity);
  void OfferTwoGates(int top_arity);
  void OfferTwoTerms();
  uint8_t PickSignal();
  // The rank of a choice of `added` instructions that read these inputs; lower is better.
  uint64_t Rank(const Gate& first, const Gate& second, int added);
  Gate Install(const Choice& choice);

  Network& network_;
  Random& random_;
  const bool frugal_;
  SupportFinder finder_;

  Gate old_gate_;
  Wanted wanted_;
  SignalSet kept_ = 0;  // The gates that stay whatever is chosen.
  std::array<int, kMaxSignals> bias_{};
  int cost_now_ = 0;
  int cost_limit_ = 0;
  uint64_t best_rank_ = 0;
  std::optional<Choice> best_;
};

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_REWRITER_H_
