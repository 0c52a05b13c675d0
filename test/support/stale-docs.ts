/** A documented function, whose docstring names `weight` whatever the parameter is called. */
export const dosing = (parameter, name = "dose") => ({
  [`${name}.py`]: `def ${name}(${parameter}):
    """Give the ${name}.

    Parameters
    ----------
    weight : float
        In kilograms.
    """
    return ${parameter} * 2
`,
});

/** The comment says 18 whatever the code does. */
export const cutting = (age) => ({ "clean.R": `# Keep those aged 18 or over\nadults <- d[d$age >= ${age}, ]\n` });

export const TRUE_DOCS = { ...dosing("weight"), ...dosing("weight", "load"), ...cutting(18) };
