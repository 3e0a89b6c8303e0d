// The layouts of the schemes that hash with DES crypt. Both are one-to-one and onto.
#ifndef TRIPFLEET_COMMON_KEYS_DES_LAYOUTS_H_
#define TRIPFLEET_COMMON_KEYS_DES_LAYOUTS_H_

#include "common/keys/layout.h"

namespace tripfleet {

extern const Layout kDesLayout;     // The 77^8 keys of eight characters that no board rewrites.
extern const Layout kDesRawLayout;  // The 127^8 keys of the bytes 1 to 0x7f, with every salt.

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_DES_LAYOUTS_H_
