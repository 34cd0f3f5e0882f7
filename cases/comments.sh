# Comments.

### a comment after a command
git status # see what changed
#> rewritten
rtk git status # see what changed

### a comment line ahead
# see what changed
git status
#> rewritten
# see what changed
rtk git status

### a comment line between
git fetch
# then look
git status
#> rewritten
rtk git fetch
# then look
rtk git status

### only a comment
# git status
#> unchanged

### a hash inside a word
git log --grep=fix#12
#> rewritten
rtk git log --grep=fix#12

### a hash in quotes
git commit -m '# not a comment' && git push
#> rewritten
rtk git commit -m '# not a comment' && rtk git push

### an apostrophe in a comment blocks a block
# what's changed
git status
#> unchanged

### the control for an apostrophe
# what has changed
git status
#> rewritten
# what has changed
rtk git status

### paired quotes in a comment
# the "main" branch
git status
#> rewritten
# the "main" branch
rtk git status

### an apostrophe in the last comment
git status # what's changed
#> rewritten
rtk git status # what's changed

### a substitution in a comment
git status # not $(this)
#> unchanged

### backticks in a comment
# run `git status`
git status
#> unchanged

### an angle in a comment
git status # old -> new
#> unchanged

### the control for an angle
git status # old to new
#> rewritten
rtk git status # old to new

### a comment after a pipeline
git log | head # the latest
#> rewritten
rtk git log | head # the latest

### a comment in the middle of a chain
git fetch && # first
git status
#> unchanged
