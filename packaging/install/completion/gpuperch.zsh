#compdef gpuperch
# Completion for zsh. The program itself says what may come next.

local -a typed choices
local line
typed=("${(@Q)words[2,CURRENT]}")
for line in "${(@f)$(${(Q)words[1]} __complete "${(@)typed/#\~\//$HOME/}" 2>/dev/null </dev/null)}"; do
  # _describe takes a colon for the start of the description.
  [[ -z $line ]] || choices+=("${${line//:/\\:}/$'\t'/:}")
done
if (($#choices)); then
  _describe gpuperch choices
else
  _files
fi
