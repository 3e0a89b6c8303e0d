// Numbers and foreign text, made fit for people to read.
#ifndef TRIPFLEET_CLI_OUTPUT_FORMAT_H_
#define TRIPFLEET_CLI_OUTPUT_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace tripfleet {

// "12", "3.46 k", "56.1 G".
std::string FormatAmount(double amount);
// "56.1 G keys/s".
std::string FormatRate(double keys_per_second);
// "1 pattern", "120,000 patterns".
std::string FormatCount(uint64_t count, std::string_view noun);
// "12 ms", "4.2 s", "3 min 20 s", "5 h 2 min", "12 days", "310 years"; "never" for infinity.
std::string FormatSeconds(double seconds);
// "0.12%", "63%". What is merely likely or unlikely never rounds to 100% or 0%.
std::string FormatChance(double chance);
// "1 in 1.07 G".
std::string FormatOdds(double probability);
// "12.50". Prices are in the user's currency, so there is no sign.
std::string FormatMoney(double amount);

// The columns that printable text takes on a terminal.
int DisplayWidth(std::string_view text);

// A JSON string that is printable and loses only bytes that are not UTF-8.
std::string JsonString(std::string_view text);

// A field that a spreadsheet shows as text, never as a formula: see docs/commands.md.
std::string CsvField(std::string_view text);

// One word for a POSIX shell, quoted if need be.
std::string ShellWord(std::string_view text);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_OUTPUT_FORMAT_H_
