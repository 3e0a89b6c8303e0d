#include "cli/output/format.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

// Three significant digits of a number under 1000.
std::string ThreeDigits(double number) {
  return absl::StrFormat("%.*f", number < 9.995 ? 2 : number < 99.95 ? 1 : 0, number);
}

// The first character of `text`, or U+FFFD for its first byte if that starts none.
Utf8Character FirstOrReplacement(std::string_view text) {
  return FirstCharacter(text).value_or(Utf8Character{0xFFFD, 1});
}

bool IsWide(char32_t code) {
  return (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
         (code >= 0xFF01 && code <= 0xFF60) || code >= 0x1F300;
}

}  // namespace

std::string FormatAmount(double amount) {
  if (amount < 999.5) return absl::StrFormat("%.3g", amount);
  double scaled = amount;
  for (const char* prefix : {"k", "M", "G", "T", "P", "E"}) {
    scaled /= 1000;
    if (scaled < 999.5) return ThreeDigits(scaled) + " " + prefix;
  }
  return absl::StrFormat("%.2e", amount);
}

std::string FormatRate(double keys_per_second) { return FormatAmount(keys_per_second) + " keys/s"; }

std::string FormatCount(uint64_t count, std::string_view noun) {
  std::string digits = absl::StrCat(count);
  for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string FormatSeconds(double seconds) {
  constexpr double kDay = 86400;
  constexpr double kYear = 365.25 * kDay;
  if (!std::isfinite(seconds)) return "never";
  if (seconds == 0) return "0 s";
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 0.9995) return absl::StrFormat("%.0f ms", seconds * 1000);
  if (seconds < 59.5) return absl::StrFormat("%.*f s", seconds < 9.95 ? 1 : 0, seconds);
  if (seconds >= 2 * kYear) {
    const double years = seconds / kYear;
    return years < 1e6 ? FormatCount(std::llround(years), "year") : FormatAmount(years) + " years";
  }
  if (seconds >= 2 * kDay) return FormatAmount(seconds / kDay) + " days";
  const bool hours = seconds >= 3599.5;
  const int64_t small = std::llround(hours ? seconds / 60 : seconds);
  return absl::StrCat(small / 60, hours ? " h" : " min",
                      small % 60 == 0 ? "" : absl::StrCat(" ", small % 60, hours ? " min" : " s"));
}

std::string FormatChance(double chance) {
  if (chance > 0.999) return "over 99.9%";
  if (chance > 0.99) return absl::StrFormat("%.1f%%", chance * 100);
  if (chance > 0 && chance < 0.0001) return "under 0.01%";
  return absl::StrFormat("%.2g%%", chance * 100);
}

std::string FormatOdds(double probability) { return "1 in " + FormatAmount(1 / probability); }

std::string FormatMoney(double amount) {
  if (amount > 0 && amount < 0.005) return "under 0.01";
  return amount < 1e6 ? absl::StrFormat("%.2f", amount) : FormatAmount(amount);
}

int DisplayWidth(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = FirstOrReplacement(text);
    width += IsWide(code) ? 2 : 1;
    text.remove_prefix(bytes);
  }
  return width;
}

std::string JsonString(std::string_view text) {
  const auto plain = [](char c) { return absl::ascii_isprint(c) && c != '"' && c != '\\'; };
  std::string quoted = "\"";
  while (true) {
    const char* special = std::ranges::find_if_not(text, plain);
    quoted.append(text.begin(), special);
    text = {special, text.end()};
    if (text.empty()) break;
    const auto [code, bytes] = FirstOrReplacement(text);
    const std::string_view character = text.substr(0, bytes);
    if (Escape(character) != character) {
      absl::StrAppendFormat(&quoted, "\\u%04x", static_cast<uint32_t>(code));
    } else {
      quoted.append(code == '"' || code == '\\' ? "\\" : "").append(character);
    }
    text.remove_prefix(bytes);
  }
  quoted += '"';
  return quoted;
}

std::string CsvField(std::string_view text) {
  std::string field = Escape(text);
  const bool formula = field.find_first_of("=+-@ '") == 0;
  // A spreadsheet would round 123456789012 or 12345678e901, and drop leading zeros.
  const bool number = field.find_first_not_of("0123456789./:eE") == std::string::npos &&
                      std::ranges::any_of(field, absl::ascii_isdigit);
  if (formula || number) field.insert(0, "'");
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  return "\"" + absl::StrReplaceAll(field, {{"\"", "\"\""}}) + "\"";
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("%+,-./:=@_").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + absl::StrReplaceAll(std::string(text), {{"'", R"('\'')"}}) + "'";
}

}  // namespace tripfleet
