# Completion for fish. The program itself says what may come next.

function __gpuperch_complete
    set -l words (string replace --regex '^~/' $HOME/ -- (commandline --tokenize --cut-at-cursor --current-process))
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l choices (command $words[1] __complete $words[2..] "$typed" 2>/dev/null </dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$typed"
    end
end

complete --command gpuperch --no-files --arguments '(__gpuperch_complete)'
