#!/usr/bin/env escript
%% forms.escript GRAMMAR FILE...
%% Prints a line for each form of the files, and for a mutant of it: whether the grammar takes it,
%% then the categories of its tokens. erl_parse's actions also refuse some forms, for reasons that
%% are not in the grammar, so the mutants are judged by yecc's parser for GRAMMAR, which has none.
main([Grammar | Files]) ->
    {ok, Source, _} = yecc:file(Grammar, [return]),
    {ok, Module, Code} = compile:file(Source, [binary, no_copt, no_ssa_opt]),
    {module, _} = code:load_binary(Module, Source, Code),
    rand:seed(exsss, 1),
    [print(Module, Form) || File <- Files, Form <- forms(File), length(Form) < 300].

forms(File) ->
    {ok, Epp} = epp:open(File, [filename:join(filename:dirname(File), "../include")]),
    forms_from(Epp).

forms_from(Epp) ->
    case epp:scan_erl_form(Epp) of
        {ok, Tokens} -> [retagged(Tokens) | forms_from(Epp)];
        {eof, _} -> [];
        _ -> forms_from(Epp)
    end.

%% erl_parse:parse_form does this before it calls the parser.
retagged([{'-', _} = Dash, {atom, At, Name} | Rest]) when Name == spec; Name == callback ->
    [Dash, {Name, At} | Rest];
retagged(Tokens) ->
    Tokens.

print(Module, Form) ->
    line(erl_parse:parse_form(Form), Form),
    {Before, [Old | After]} = lists:split(rand:uniform(length(Form)) - 1, Form),
    New = lists:nth(rand:uniform(length(Form)), Form),
    Mutant = Before ++ lists:nth(rand:uniform(3), [[], [New], [New, Old]]) ++ After,
    line(Module:parse(Mutant), Mutant).

line(Result, Tokens) ->
    io:format("~s~s~n", [element(1, Result), [[" ", atom_to_list(element(1, T))] || T <- Tokens]]).
