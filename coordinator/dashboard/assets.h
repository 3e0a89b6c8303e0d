// The files of assets/, which embed_assets.cmake builds into the executable.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_ASSETS_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_ASSETS_H_

#include <span>
#include <string_view>

namespace tripfleet {

struct Asset {
  std::string_view path;  // "/index.html".
  std::string_view content_type;
  std::string_view bytes;
};

std::span<const Asset> DashboardAssets();

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_ASSETS_H_
