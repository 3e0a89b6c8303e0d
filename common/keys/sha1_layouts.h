// The layouts of the schemes that hash with SHA-1.
#ifndef TRIPFLEET_COMMON_KEYS_SHA1_LAYOUTS_H_
#define TRIPFLEET_COMMON_KEYS_SHA1_LAYOUTS_H_

#include "common/keys/layout.h"

namespace tripfleet {

extern const Layout kSha1Layout;      // 12 bytes.
extern const Layout kSha1LongLayout;  // 55 bytes, the most that fit one block.
extern const Layout kSc15Layout;      // '$' and 54 bytes.

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_SHA1_LAYOUTS_H_
