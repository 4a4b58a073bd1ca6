# fish completion for proftui.

complete -c proftui -l report -d 'Print a report and exit' -x -a 'info flat tree inverted callers callees hot heap lifetimes'
complete -c proftui -l format -d 'Format of the report' -x -a 'text tsv json'
complete -c proftui -l metric -d 'What to measure by' -x -a 'time alloc entries calls samples live'
complete -c proftui -l sort -d 'Order of the rows' -x -a 'total self name module change before after ratio'
complete -c proftui -l reverse -d 'Turn the order round'
complete -c proftui -l limit -d 'Print at most this many rows' -x
complete -c proftui -l min -d 'Leave out rows with a smaller share' -x
complete -c proftui -l function -d 'Whose callers or callees' -x
complete -c proftui -l subtree -d 'Make a row the root' -x
complete -c proftui -l focus -d 'Keep the stacks with a match, re-rooted at it' -x
complete -c proftui -l keep -d 'Keep whole stacks with a match' -x
complete -c proftui -l drop -d 'Discard whole stacks with a match' -x
complete -c proftui -l hide -d 'Remove matching frames' -x
complete -c proftui -l hide-module -d 'Remove the frames of a module or library' -x
complete -c proftui -l fold-recursion -d 'Cut a function that re-enters back to its first frame'
complete -c proftui -l group -d 'Merge frames' -x -a 'module file callee'
complete -c proftui -l thread -d 'Keep the threads that match' -x
complete -c proftui -l diff -d 'Compare with a baseline' -r
complete -c proftui -l export -d 'Write what the filters leave' -r
complete -c proftui -l to -d 'Format to export' -x -a 'ghc-json ghc-text speedscope pprof folded svg text'
complete -c proftui -l force -d 'Let the export replace an existing file'
complete -c proftui -l census -d 'Which heap census' -x
complete -c proftui -l base-census -d 'Compare with this census' -x
complete -c proftui -l cutoff -d 'Cutoff of the hot function list' -x
complete -c proftui -l exe -d 'Executable that wrote a gmon.out' -r
complete -c proftui -l base-exe -d 'Executable that wrote the baseline' -r
complete -c proftui -l source -d 'Where the source files are' -x -a '(__fish_complete_directories)'
complete -c proftui -l input-format -d 'Skip the detection of the format' -x -a 'ghc-eventlog gmon llvm-binary perf-data pstats ghc-heap ghc-json ghc-text ghc-lifetimes speedscope cpuprofile callgrind gprof-text llvm-text perf-script pprof folded'
complete -c proftui -l strict -d 'Make warnings fatal'
complete -c proftui -l help -d 'Print the help'
complete -c proftui -l version -d 'Print the version'
