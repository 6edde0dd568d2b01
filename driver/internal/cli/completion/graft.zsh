#compdef graft
# Completion of graft for zsh. Load it after compinit with: source <(graft completion zsh)
_graft() {
	local -a offers
	offers=(${(f)"$(${~words[1]} completion zsh -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	offers=("${(@)offers//:/\\:}")
	offers=("${(@)offers/$'\t'/:}")
	_describe graft offers || _files
}
if [[ $funcstack[1] == _graft ]]; then
	_graft "$@"
else
	compdef _graft graft
fi
