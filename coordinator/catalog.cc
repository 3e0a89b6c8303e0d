#include "coordinator/catalog.h"

#include <algorithm>

#include "common/status_macros.h"

namespace tripfleet {

const Layout* Catalog::LayoutNamed(std::string_view name) const {
  const auto found = std::ranges::find(layouts_, name, &Layout::name);
  return found == layouts_.end() ? nullptr : *found;
}

absl::StatusOr<const Layout*> Catalog::LayoutFor(const v1::JobOptions& options) const {
  for (const Layout* layout : layouts_) {
    if (layout->scheme->name == options.scheme() && layout->long_keys == options.long_keys()) {
      return layout;
    }
  }
  // These say what is wrong.
  ASSIGN_OR_RETURN(const Scheme* scheme, FindScheme(options.scheme()));
  return ChooseLayout(*scheme, options.long_keys());
}

absl::StatusOr<std::shared_ptr<const JobPatterns>> Catalog::Compile(
    std::vector<PatternSpec> specs, const v1::JobOptions& options) const {
  ASSIGN_OR_RETURN(const Layout* layout, LayoutFor(options));
  ASSIGN_OR_RETURN(auto set, PatternSet::Compile(std::move(specs), *layout->scheme));
  return std::make_shared<const JobPatterns>(std::move(set));
}

absl::StatusOr<std::shared_ptr<const JobPatterns>> Catalog::PatternsOf(JobId id,
                                                                       Reader& reader) const {
  if (const std::shared_ptr<const JobKeys> keys = Find(id)) return keys->patterns;
  ASSIGN_OR_RETURN(const JobRecord record, reader.ReadJob(id));
  ASSIGN_OR_RETURN(std::vector<PatternSpec> specs, reader.ReadPatterns(id));
  return Compile(std::move(specs), record.job().options());
}

std::shared_ptr<const JobKeys> Catalog::Find(JobId id) const {
  const absl::ReaderMutexLock lock(&mutex_);
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second;
}

std::map<JobId, std::shared_ptr<const JobKeys>> Catalog::All() const {
  const absl::ReaderMutexLock lock(&mutex_);
  return jobs_;
}

void Catalog::Put(JobId id, std::shared_ptr<const JobKeys> keys) {
  const absl::MutexLock lock(&mutex_);
  jobs_[id] = std::move(keys);
}

void Catalog::Erase(JobId id) {
  const absl::MutexLock lock(&mutex_);
  jobs_.erase(id);
}

}  // namespace tripfleet
