#compdef tripfleet
# What `tripfleet completion zsh` prints is for sourcing, not for autoloading. So the first Tab
# sources it, which registers a completer in place of this file, and then calls that completer.
eval "$(tripfleet completion zsh)" && eval "${_comps[tripfleet]}"
