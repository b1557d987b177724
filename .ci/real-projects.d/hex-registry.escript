#!/usr/bin/env escript
%% Packs a few packages as a signed Hex repository, with the library that rebar3 carries.
%% Usage: escript hex-registry.escript REBAR3 FOLDER LICENSE

main([Rebar, Folder, License]) ->
    {ok, Sections} = escript:extract(Rebar, []),
    {ok, Members} = zip:extract(proplists:get_value(archive, Sections), [memory]),
    [code:load_binary(list_to_atom(filename:basename(Path, ".beam")), Path, Beam)
     || {Path, Beam} <- Members, lists:prefix("r3_", filename:basename(Path))],
    {ok, Key} = file:read_file(filename:join(Folder, "key.pem")),
    {ok, Terms} = file:read_file(License),
    Packages = [{<<"quill">>, [<<"atoms">>]}, {<<"atoms">>, []}, {<<"ledger">>, [<<"atoms">>]}],
    [publish(Folder, Key, Terms, Name, Needs) || {Name, Needs} <- Packages].

publish(Folder, Key, Terms, Name, Needs) ->
    Requirement = fun(Need) -> {Need, #{app => Need, optional => false, requirement => <<"1.0.0">>}} end,
    Metadata = #{name => Name, app => Name, version => <<"1.0.0">>, licenses => [<<"MIT">>],
                 build_tools => [<<"rebar3">>], requirements => maps:from_list(lists:map(Requirement, Needs))},
    Application = <<"{application, ", Name/binary, ", [{vsn, \"1.0.0\"}, {applications, [kernel]}]}.\n">>,
    Files = [{"LICENSE", Terms}, {"src/" ++ binary_to_list(Name) ++ ".app.src", Application}],
    {ok, #{tarball := Tarball, inner_checksum := Inner, outer_checksum := Outer}} = r3_hex_tarball:create(Metadata, Files),
    Release = #{version => <<"1.0.0">>, inner_checksum => Inner, outer_checksum => Outer,
                dependencies => [#{package => Need, requirement => <<"1.0.0">>} || Need <- Needs]},
    Listing = r3_hex_registry:encode_package(#{repository => <<"shop">>, name => Name, releases => [Release]}),
    write([Folder, "packages", Name], zlib:gzip(r3_hex_registry:sign_protobuf(Listing, Key))),
    write([Folder, "tarballs", <<Name/binary, "-1.0.0.tar">>], Tarball).

write(Parts, Bytes) ->
    ok = filelib:ensure_dir(filename:join(Parts)),
    ok = file:write_file(filename:join(Parts), Bytes).
