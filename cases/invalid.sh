# Text that bash refuses. RTK does not parse it, and the prediction is unsure.

### a quote left open
git commit -m "unfinished
#> rewritten
rtk git commit -m "unfinished

### a chain with no end
git status &&
#> rewritten
rtk git status &&

### a stray keyword
git status; fi
#> rewritten
rtk git status; fi

### a stray bracket
echo (a)
#> unchanged
