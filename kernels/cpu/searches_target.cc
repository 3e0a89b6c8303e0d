#include "common/keys/des_layouts.h"
#include "common/keys/sha1_layouts.h"
#include "kernels/cpu/tile_search.h"
#include "kernels/des/cpu_search.h"
#include "kernels/sha1/cpu_search.h"
#include "kernels/sha1/variants.h"

namespace tripfleet::cpu::TF_CPU_TARGET {

TileSearch FindSearch(const Layout& layout) {
  if (&layout == &kSha1Layout) return SearchSha1<sha1::Short>;
  if (&layout == &kSha1LongLayout) return SearchSha1<sha1::Long>;
  if (&layout == &kSc15Layout) return SearchSha1<sha1::Sc15>;
  if (&layout == &kDesLayout) return SearchDes;
  if (&layout == &kDesRawLayout) return SearchDesRaw;
  return nullptr;
}

}  // namespace tripfleet::cpu::TF_CPU_TARGET
