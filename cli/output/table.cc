#include "cli/output/table.h"

#include <algorithm>

#include "cli/output/format.h"
#include "common/user_text.h"

namespace tripfleet {

std::vector<std::string> AlignColumns(const std::vector<Row>& rows) {
  constexpr int kGap = 2;
  std::vector<int> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], DisplayWidth(Escape(row[i])));
    }
  }
  std::vector<std::string> lines;
  for (const Row& row : rows) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      line += Escape(row[i]);
      if (i + 1 < row.size()) line.append(widths[i] - DisplayWidth(Escape(row[i])) + kGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

}  // namespace tripfleet
