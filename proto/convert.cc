#include "proto/convert.h"

#include <grpcpp/support/status.h>

#include <bit>
#include <cstring>

#include "absl/strings/ascii.h"

namespace tripfleet {
namespace {

// Small enough that a thousand workers can fetch a list at once.
constexpr size_t kChunkBytes = 256 << 10;
constexpr size_t kBytesAroundText = 16;

static_assert(static_cast<int>(Syntax::kWord) == v1::SYNTAX_UNSPECIFIED &&
              static_cast<int>(Syntax::kRegex) == v1::SYNTAX_REGEX &&
              static_cast<int>(Syntax::kShape) == v1::SYNTAX_SHAPE &&
              static_cast<int>(Syntax::kLiteral) == v1::SYNTAX_LITERAL);
static_assert(std::endian::native == std::endian::little);

}  // namespace

size_t FillPatternChunk(const std::vector<PatternSpec>& specs, size_t first, PatternChunk& chunk) {
  for (size_t bytes = 0; first < specs.size() && bytes < kChunkBytes; ++first) {
    const PatternSpec& spec = specs[first];
    v1::Pattern& pattern = *chunk.Add();
    pattern.set_text(spec.text);
    pattern.set_syntax(static_cast<v1::Syntax>(spec.syntax));
    pattern.set_prefix(spec.prefix);
    pattern.set_ignore_case(spec.ignore_case);
    pattern.set_leet(spec.leet);
    bytes += spec.text.size() + kBytesAroundText;
  }
  return first;
}

absl::Status PatternCollector::Add(const PatternChunk& chunk) {
  for (const v1::Pattern& pattern : chunk) {
    bytes_ += pattern.text().size();
    if (specs_.size() == kMaxPatternsPerJob || bytes_ > kMaxPatternBytesPerJob) {
      return absl::InvalidArgumentError(
          "A job holds at most a million patterns and 64 MiB; split the list into several jobs.");
    }
    if (!v1::Syntax_IsValid(pattern.syntax())) {
      return absl::InvalidArgumentError(
          "A pattern has a syntax that this version does not know; use one from pattern.proto.");
    }
    specs_.push_back({.text = pattern.text(),
                      .syntax = static_cast<Syntax>(pattern.syntax()),
                      .prefix = pattern.prefix(),
                      .ignore_case = pattern.ignore_case(),
                      .leet = pattern.leet()});
  }
  return absl::OkStatus();
}

std::string Printable(std::string_view text, size_t max_bytes) {
  std::string printable(text.substr(0, max_bytes));
  for (char& c : printable) {
    if (!absl::ascii_isprint(c)) c = '?';
  }
  return printable;
}

std::string SeedToBytes(const Seed& seed) {
  return {reinterpret_cast<const char*>(seed.data()), sizeof seed};
}

Seed SeedFromBytes(const std::string& bytes) {
  Seed seed;
  std::memcpy(seed.data(), bytes.data(), sizeof seed);
  return seed;
}

grpc::Status ToGrpcStatus(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status FromGrpcStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace tripfleet
