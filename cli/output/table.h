// Text in aligned columns.
#ifndef TRIPFLEET_CLI_OUTPUT_TABLE_H_
#define TRIPFLEET_CLI_OUTPUT_TABLE_H_

#include <string>
#include <vector>

namespace tripfleet {

using Row = std::vector<std::string>;

// A printable line for each row. A row's last cell does not widen its column.
std::vector<std::string> AlignColumns(const std::vector<Row>& rows);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_OUTPUT_TABLE_H_
